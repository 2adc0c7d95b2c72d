import gzip
import json
import socket
from pathlib import Path

import pytest
from rdflib import Graph

from ontology.errors import InputError
from ontology.load import load_ontology
from ontology.yaml_format import from_yaml, to_yaml

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:rdflib")

SHARED = Path(__file__).parents[3] / "shared" / "ontologies"
PREFIXES = """
@prefix : <https://zoo.example/> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix schema: <https://schema.org/> .
"""
ZOO = """
:Animal a owl:Class ; rdfs:label "Animal"@en-GB, "Tier"@de ;
    owl:equivalentClass :Beast ; owl:disjointWith :Plant .
:Plant a owl:Class . :Pet a owl:Class . :Keeper a owl:Class .
:BigCat rdfs:subClassOf :Animal .
:HouseCat owl:equivalentClass [ owl:intersectionOf (:Animal :Pet [ a owl:Restriction ]) ] ; a owl:Class .
:feeds a owl:ObjectProperty ; rdfs:domain :Keeper ; rdfs:range [ owl:unionOf (:BigCat :HouseCat) ] .
:fedBy owl:inverseOf :feeds ; a owl:FunctionalProperty .
:handFeeds rdfs:subPropertyOf :feeds .
:weight a owl:DatatypeProperty ; rdfs:domain :Animal .
:SnowLeopard a :BigCat, :Animal .
:k1 a :Keeper ; rdfs:label "Old McDonald" ; :feeds :SnowLeopard .
"""


@pytest.fixture(autouse=True)
def no_network(monkeypatch):
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: pytest.fail("loading used the network"))


@pytest.fixture
def load(tmp_path):
    def write_and_load(text, name="zoo.ttl", **options):
        (tmp_path / name).write_text(PREFIXES + text if name.endswith(".ttl") else text)
        return load_ontology(tmp_path / name, **options)

    return write_and_load


def test_classes_labels_and_disjointness(load):
    zoo = load(ZOO)
    assert zoo.categories["Animal"].labels == ("animal", "beast")
    assert zoo.categories["BigCat"].labels == ("big cat",)
    assert zoo.categories["BigCat"].iri == "https://zoo.example/BigCat"
    assert zoo.categories["HouseCat"].parents == ("Animal", "Pet")
    assert zoo.rivals("BigCat") == {"Plant"}
    assert load(ZOO, exclusive=True).rivals("BigCat") == {"Plant", "Pet", "Keeper", "HouseCat"}


def test_properties_and_individuals(load):
    zoo = load(ZOO)
    assert {name: (r.domain, r.range) for name, r in zoo.relations.items()} == {
        "feeds": ("Keeper", "Animal"),
        "fedBy": ("Animal", "Keeper"),
        "handFeeds": ("Keeper", "Animal"),
    }
    assert zoo.relations["fedBy"].functional and zoo.relations["feeds"].inverse == "fedBy"
    assert zoo.relations["feeds"].seeds == (("Old McDonald", "Snow Leopard"),)
    assert (zoo.categories["BigCat"].seeds, zoo.categories["Animal"].seeds) == (("Snow Leopard",), ())
    assert zoo.iris["Old McDonald"] == "https://zoo.example/k1"
    assert from_yaml(to_yaml(zoo)) == zoo


@pytest.mark.parametrize(
    ("name", "syntax"),
    [
        ("z.owl", "xml"),
        ("z.owl", "turtle"),
        ("z.n3", "n3"),
        ("z.nt", "nt"),
        ("z.jsonld", "json-ld"),
        ("z.json", "json-ld"),
    ],
)
def test_every_syntax_gives_the_same_ontology(load, tmp_path, name, syntax):
    content = Graph().parse(data=PREFIXES + ZOO).serialize(format=syntax, encoding="utf-8")
    (tmp_path / f"{name}.gz").write_bytes(gzip.compress(content))
    assert to_yaml(load_ontology(tmp_path / f"{name}.gz")) == to_yaml(load(ZOO))


def test_schema_org_argument_types(load):
    ontology = load("""
        schema:Text a schema:DataType, rdfs:Class . schema:URL rdfs:subClassOf schema:Text .
        schema:Text owl:equivalentClass :String . :String a rdfs:Class . :url :about :Essay .
        :Book rdfs:subClassOf :Work . :Film rdfs:subClassOf :Work . :Person a rdfs:Class .
        :author a rdf:Property ; schema:domainIncludes :Book, :Film ;
            schema:rangeIncludes :Person, schema:Text .
        :about a rdf:Property ; schema:domainIncludes :Work ; schema:rangeIncludes :Person, :Work .
        :url a rdf:Property ; schema:domainIncludes :Work ; schema:rangeIncludes schema:URL .
    """)
    types = {name: (r.domain, r.range) for name, r in ontology.relations.items()}
    assert types == {"author": ("Work", "Person"), "about": ("Work", "Thing")}
    assert not ontology.relations["about"].seeds
    assert ontology.descendants("Thing") == {"Book", "Film", "Work", "Person"}


def test_skos_concepts_are_named_by_their_labels(load):
    text = """
        :101 a skos:Concept ; skos:prefLabel "Stars"@en ; skos:narrower :102 .
        :102 skos:prefLabel "Dwarf stars"@en ; skos:altLabel "Dwarfs (astronomy)" .
        :103 skos:prefLabel "Red dwarfs" ; skos:broader :102 .
        :104 a skos:Concept ; owl:deprecated true .
    """
    assert load(text).descendants("Stars") == {"Dwarf_stars", "Red_dwarfs"}
    for root in ("dwarf stars", "Dwarfs", "https://zoo.example/102"):
        assert list(load(text, root=root).categories) == ["Dwarf_stars", "Red_dwarfs"]


def test_cycles_merge_and_contradictions_are_left_out_with_a_warning(load):
    ontology = load("""
        :A rdfs:subClassOf :B . :B rdfs:subClassOf :A . :C rdfs:subClassOf :A ; owl:disjointWith :B .
        <https://other.example/C> a owl:Class .
    """)
    assert set(ontology.categories) == {"A", "C", "C_2"}
    assert not ontology.rivals("C") and "'excludes' of C" in ontology.warnings[0]


def test_imports_resolve_beside_the_file_even_in_a_cycle(load, tmp_path):
    (tmp_path / "pets.n3").write_text(PREFIXES + ":p owl:imports :zoo . :Dog rdfs:subClassOf :Animal .")
    ontology = load(":z owl:imports :pets, <https://far.example/wild.owl> . :Animal a owl:Class .")
    assert ontology.descendants("Animal") == {"Dog"}
    assert "https://far.example/wild.owl" in ontology.warnings[0]
    assert ontology.files[1:] == (str(tmp_path / "pets.n3"),)


@pytest.mark.parametrize(
    "context",
    [
        "https://far.example/terms",
        [{"x": "https://zoo.example/"}, "https://far.example/terms"],
        {"@version": 1.1, "@import": "https://far.example/terms"},
    ],
)
def test_json_ld_contexts_come_from_beside_the_file_or_not_at_all(load, tmp_path, context):
    document = json.dumps({"@context": context, "@id": "https://zoo.example/Cat", "@type": "Class"})
    with pytest.raises(InputError, match="contexts are not fetched"):
        load(document, "zoo.jsonld")
    (tmp_path / "terms.jsonld").write_text('{"@context": {"Class": "http://www.w3.org/2002/07/owl#Class"}}')
    ontology = load(document, "zoo.jsonld")
    assert list(ontology.categories) == ["Cat"]
    assert ontology.files == (str(tmp_path / "zoo.jsonld"), str(tmp_path / "terms.jsonld"))


def test_json_ld_in_a_named_graph(load):
    cat = {"@id": "https://zoo.example/Cat", "@type": "http://www.w3.org/2002/07/owl#Class"}
    assert list(
        load(json.dumps({"@id": "https://zoo.example/", "@graph": [cat]}), "z.jsonld").categories
    ) == ["Cat"]


def test_xml_reads_no_external_entity_and_keeps_the_folder_out_of_iris(load, tmp_path):
    (tmp_path / "note.txt").write_text("private")
    ontology = load(
        f"""<?xml version="1.0"?><!DOCTYPE r [<!ENTITY note SYSTEM "{(tmp_path / "note.txt").as_uri()}">]>
        <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="https://zoo.example/z#"
            xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#">
        <rdfs:Class rdf:ID="Cat"><rdfs:label>cat&note;</rdfs:label></rdfs:Class></rdf:RDF>""",
        "zoo.rdf",
    )
    assert (ontology.categories["Cat"].labels, ontology.categories["Cat"].iri) == (
        ("cat",),
        "https://zoo.example/z#Cat",
    )


@pytest.mark.parametrize(
    ("text", "name", "cause"),
    [
        (":A a", "z.ttl", "not valid RDF"),
        (":a :b :c .", "z.ttl", "defines no classes"),
        (":A owl:unionOf _:l . _:l rdf:first :B ; rdf:rest _:l .", "z.ttl", "list that never ends"),
        ("<?xml version='1.0'?><rdf:RDF", "z.rdf", "not valid RDF"),
        (
            '<?xml version="1.0"?>\n<Ontology xmlns="http://www.w3.org/2002/07/owl#"/>',
            "z.owl",
            "RDF/XML or Turtle",
        ),
        ("{", "z.jsonld", "not valid JSON"),
        ("text", "z.xls", "workbook|optional extra"),
    ],
)
def test_unreadable_files_name_the_cause(load, text, name, cause):
    with pytest.raises(InputError, match=cause):
        load(text, name)


@pytest.mark.skipif(not SHARED.exists(), reason="needs the shared ontologies")
@pytest.mark.parametrize(
    ("name", "child", "ancestor"),
    [
        ("biosphere.owl", "Bird", "Animal"),
        ("food.rdf", "Fruit", "EdibleThing"),
        ("wine.rdf", "WhiteWine", "PotableLiquid"),
        ("musicontology.n3", "MusicGroup", "MusicArtist"),
        ("schemaorg-current-https.ttl.gz", "Hospital", "Organization"),
        ("dbpedia-ontology.owl.gz", "Architect", "Person"),
        ("UAT.rdf.gz", "Flare_stars", "Stellar_astronomy"),
    ],
)
def test_ontologies_that_others_wrote(name, child, ancestor):
    ontology = load_ontology(SHARED / name)
    assert ancestor in ontology.ancestors(child)
    assert from_yaml(to_yaml(ontology)) == ontology
