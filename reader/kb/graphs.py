"""The facts as a property graph: GraphML, and the files of Neo4j's importer."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from reader.kb.browse import Beliefs
from reader.kb.database import Row
from reader.kb.entities import Entities, Entity

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_NEO4J_TYPES = {"confidence": ":double", "iteration": ":int"}
_ENDS = ("predicate", "subject", "object")


def property_graph(
    beliefs: Beliefs, rows: list[Row], columns: Sequence[str]
) -> tuple[dict[str, Row], list[Row]]:
    """Nodes by their ids, and edges. A category is a node's label, and a value is a node of its type."""
    view, entities = beliefs.view, Entities(beliefs.view, beliefs.iteration)
    nodes: dict[str, Row] = {}
    edges = []

    def node(entity: Entity) -> str:
        identity = entity.id or "/".join(filter(None, ("entity", entity.key, entity.sense)))
        aliases = [own["spelling"] for own in view.aliases_of(entity.key, beliefs.iteration)]
        nodes.setdefault(
            identity,
            {"name": view.spell(entity.key, beliefs.iteration), "aliases": aliases, "categories": []},
        )
        return identity

    for row in rows:
        fact, predicate = row["keys"], view.predicates[row["predicate"]]
        if not predicate.is_relation:
            for entity in entities.of(fact.subject, fact.predicate):
                nodes[node(entity)]["categories"].append(fact.predicate)
            continue
        subject, other = entities.arguments(fact)
        end = node(other) if other else f"{predicate.value_type}/{fact.object}"
        nodes.setdefault(end, {"name": row["object"], "aliases": [], "categories": [predicate.value_type]})
        own = {name: row[name] for name in columns if name not in _ENDS and not name.endswith("_id")}
        edges.append(
            {"start": node(subject), "end": end, "predicate": fact.predicate}
            | own
            | {"sources": ",".join(row["sources"])}
        )
    return nodes, edges


def graphml(nodes: dict[str, Row], edges: list[Row]) -> bytes:
    import networkx as nx  # slow to load

    def plain(value: object) -> object:
        text = ";".join(value) if isinstance(value, list) else value
        return _NOT_XML.sub(" ", text) if isinstance(text, str) else text

    graph = nx.MultiDiGraph()
    for identity, node in nodes.items():
        # Gephi and yEd show what is called "label".
        graph.add_node(
            plain(identity),
            **{name: plain(value) for name, value in (node | {"label": node["name"]}).items()},
        )
    for number, edge in enumerate(edges):
        start, end, *values = map(plain, edge.values())
        graph.add_edge(start, end, f"e{number}", **dict(zip([*edge][2:], values, strict=True)))
    written = io.BytesIO()
    nx.write_graphml_xml(graph, written, named_key_ids=True)
    return written.getvalue()


def neo4j_files(nodes: dict[str, Row], edges: list[Row]) -> dict[str, bytes]:
    properties = [*edges[0]][3:] if edges else []
    node_rows = (
        (identity, own["name"], ";".join(own["aliases"]), ";".join(own["categories"]))
        for identity, own in nodes.items()
    )
    header = [":START_ID", ":END_ID", ":TYPE", *(name + _NEO4J_TYPES.get(name, "") for name in properties)]
    return {
        "nodes.csv": _table(["id:ID", "name", "aliases:string[]", ":LABEL"], node_rows),
        "relationships.csv": _table(header, (edge.values() for edge in edges)),
    }


def _table(header: list[str], rows: Iterable[Iterable[object]]) -> bytes:
    """By default the importer refuses a field of several lines."""
    text = io.StringIO()
    flat = ([" ".join(cell.splitlines()) if isinstance(cell, str) else cell for cell in row] for row in rows)
    csv.writer(text, lineterminator="\n").writerows([header, *flat])
    return text.getvalue().encode()
