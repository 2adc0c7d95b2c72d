import random
import re
from contextlib import suppress
from dataclasses import replace

import polars as pl
import pytest

from ontology.errors import InputError
from ontology.facts import FACT, Fact
from reader.kb.feedback import undo
from reader.kb.store import Store
from reader.kb.view import written
from tests.kb.sample import LEARNED, RULE, make_record


def facts(rows):
    return {written(row) for row in rows}


def state(run):
    store = Store.open(run)
    return (
        store.current_beliefs().rows(),
        store.current_patterns().rows(),
        store.premises(),
        store.fact_verdicts(),
    )


def test_a_rejection_takes_its_ancestors_relations_and_their_consequences(kb):
    assert facts(kb.reject("city", "Lima")["removed"]) == {
        "city(Lima)",
        "place(Lima)",
        "capital_of(Lima, Peru)",
        "has_capital(Peru, Lima)",
        "city_in(Lima, Peru)",
        "borders(Peru, Chile)",
        "borders(Chile, Peru)",
    }
    assert "rested on city_in(Lima, Peru)" in kb.why("borders", "Peru", "Chile")["reasons"][0]["detail"]
    assert kb.why("country", "Peru")["believed"]


def test_an_ancestor_stays_while_something_else_entails_it(kb):
    assert facts(kb.reject("city", "Singapore")["removed"]) == {"city(Singapore)"}
    assert facts(kb.reject("island", "Singapore")["removed"]) == {"island(Singapore)", "place(Singapore)"}


def test_rejecting_what_is_entailed_takes_what_entails_it(kb):
    assert facts(kb.reject("place", "Troy")["removed"]) == {"place(Troy)", "city(Troy)"}
    assert facts(kb.reject("borders", "Chile", "Peru")["removed"]) == {
        "borders(Peru, Chile)",
        "borders(Chile, Peru)",
    }


def test_a_pattern_goes_with_its_last_supporter_and_takes_what_is_left_under_two_sources(kb):
    outcome = kb.reject("city", "Mordor")
    assert outcome["patterns_removed"] == [{"predicate": "city", "pattern": "gates of _"}]
    assert facts(outcome["removed"]) == {"city(Mordor)", "place(Mordor)", "city(Gondor)", "place(Gondor)"}


def test_an_accepted_pattern_or_fact_outlives_its_support(kb):
    kb.accept("city", pattern="gates of _")
    kb.accept("borders", "Peru", "Chile")
    assert facts(kb.reject("city", "Mordor")["removed"]) == {"city(Mordor)", "place(Mordor)"}
    assert "borders(Chile, Peru)" not in facts(kb.reject("city", "Lima")["removed"])


def test_a_rule_is_rejected_by_its_text(kb, run):
    outcome = kb.reject(pattern=RULE.replace(",", ", "))
    assert facts(outcome["removed"]) == {"borders(Peru, Chile)", "borders(Chile, Peru)"}
    assert Store.open(run).pattern_verdicts() == {("borders", f"#{RULE}"): False}
    assert RULE not in Store.open(run).current_patterns()["pattern"]


def test_a_rejected_alias_is_handed_to_the_loop_and_no_longer_shown(kb, run):
    kb.reject(alias="the city of kings")
    assert Store.open(run).alias_verdicts() == {"City of Kings": False}
    assert kb.entity("Lima")["aliases"] == []


def test_accepting_a_relation_brings_all_that_it_requires(kb, run):
    assert facts(kb.accept("capital_of", "Santiago", "Chile")["added"]) == {
        "capital_of(Santiago, Chile)",
        "city_in(Santiago, Chile)",
        "has_capital(Chile, Santiago)",
        "city(Santiago)",
        "place(Santiago)",
    }
    row = Store.open(run).current_beliefs().filter(predicate="city", subject="Santiago").row(0)
    assert row[3:] == (1.0, 2, ["user"])


def test_accepting_keeps_to_the_case_that_the_category_uses(kb):
    assert facts(kb.accept("pet", "Hamsters")["added"]) == {"pet(hamster)"}
    assert facts(kb.accept("city", "narnia")["added"]) == {"city(Narnia)", "place(Narnia)"}


@pytest.mark.parametrize(
    ("fact", "cause"),
    [
        (("city", "Peru"), r"country\(Peru\) is believed, and country excludes city.*--force"),
        (("city", "Europe"), "negatives"),
        (
            ("capital_of", "Lima", "Chile"),
            r"capital_of\(Lima, Peru\) is believed, and capital_of is functional",
        ),
        (("city_in", "Chile", "Peru"), r"country\(Chile\) is believed"),
        (("city", "Singapur"), "Did you mean 'Singapore'"),
    ],
)
def test_accepting_what_cannot_hold_is_explained_and_changes_nothing(kb, run, fact, cause):
    before = state(run)
    with pytest.raises(InputError, match=cause):
        kb.accept(*fact)
    assert state(run) == before


def test_a_name_that_the_run_has_not_met_is_pointed_out(cli, run):
    assert "check the spelling: Xanadu" in cli("reject", run, "city", "Xanadu")
    assert "check the spelling" not in cli("reject", run, "city", "Narnia")


def test_force_allows_a_second_sense_but_not_a_negative(kb):
    kb.accept("city", "Peru", force=True)
    assert kb.entity("Peru")["senses"] == [["city"], ["country"]]
    with pytest.raises(InputError, match="negatives"):
        kb.accept("city", "Europe", force=True)


def test_verdicts_cannot_contradict_seeds_or_each_other(kb):
    with pytest.raises(InputError, match="is a seed"):
        kb.reject("place", "Paris")
    kb.accept("capital_of", "Lima", "Peru")
    with pytest.raises(InputError, match=r"you accepted capital_of\(Lima, Peru\)"):
        kb.reject("city", "Lima")
    kb.reject("place", "Troy")
    with pytest.raises(InputError, match=r"You rejected place\(Troy\)"):
        kb.accept("city", "Troy")


def test_a_later_verdict_replaces_an_earlier_one_until_it_is_undone(kb):
    kb.reject("city", "Troy")
    kb.accept("city", "Troy")
    assert kb.why("city", "Troy")["sources"] == ["user"]
    kb.undo()
    assert kb.why("city", "Troy")["verdict"] == "rejected"


@pytest.mark.parametrize("seed", range(8))
def test_any_verdicts_keep_the_beliefs_closed_and_undo_restores_each_state(kb, run, view, seed):
    generator = random.Random(seed)
    choices = [
        *make_record(2).beliefs.select(FACT).rows(),
        ("capital_of", "Troy", "Turkey"),
        ("city", "Narnia"),
    ]
    states = [state(run)]
    for _ in range(12):
        with suppress(InputError):
            outcome = generator.choice([kb.accept, kb.reject, kb.reject])(*generator.choice(choices))
            states += [] if outcome.get("repeated") else [state(run)]
        held = {Fact(*row[:3]) for row in states[-1][0]}
        assert all(view.predicates.required(fact) <= held for fact in held)
        assert all((fact in held) == accepted for fact, accepted in view.fact_verdicts().items())
    assert len(states) > 3
    for earlier in reversed(states[:-1]):
        kb.undo()
        assert state(run) == earlier
    with pytest.raises(InputError, match="nothing to undo"):
        kb.undo()


def test_a_verdict_given_while_an_iteration_runs_still_holds(kb, run):
    kb.reject("city", "Mordor")
    kb.accept("city", "Narnia")
    Store.open(run).record(make_record(3))
    assert [kb.why("city", name)["believed"] for name in ("Mordor", "Gondor", "Narnia")] == [
        False,
        False,
        True,
    ]


def test_the_next_iteration_records_the_rejection_as_a_retraction(kb, run, cli):
    kb.reject("city", "Mordor")
    store = Store.open(run)
    store.record(replace(make_record(3), beliefs=store.current_beliefs()))
    assert "Gondor [lost its patterns], Mordor [rejected]" in cli("show", run, "--iteration", 3)
    assert "judges this afresh" in cli("undo", run)


def test_undoing_an_acceptance_after_running_on_removes_the_belief(kb, run):
    kb.accept("city", "Narnia")
    store = Store.open(run)
    store.record(replace(make_record(3), beliefs=store.current_beliefs()))
    assert facts(kb.undo()["removed"]) == {"city(Narnia)", "place(Narnia)"}


@pytest.mark.parametrize(
    "content",
    [
        b"predicate,subject,object\ncity,Troy,\ncapital_of,Lima,Peru\n",
        b"city,Troy\ncapital_of,Lima,Peru\n",
        "My review\n\nSubject;Object;Predicate\ntroy;;City\nLima;Peru;capital_of\n".encode("utf-16"),
        b"predicate,subject,object,verdict\ncity,Troy,,no\ncity,Gondor,,\ncapital_of,Lima,Peru,Reject\n",
    ],
)
def test_a_file_of_verdicts_is_one_step(cli, run, tmp_path, content):
    (tmp_path / "wrong.csv").write_bytes(content)
    cli("reject", run, "--file", tmp_path / "wrong.csv")
    assert Store.open(run).fact_verdicts() == {
        Fact("city", "Troy"): False,
        Fact("capital_of", "Lima", "Peru"): False,
    }
    cli("undo", run)
    assert Store.open(run).fact_verdicts() == {}


def test_a_files_mistakes_come_together_and_nothing_is_applied(cli, run, tmp_path):
    path = tmp_path / "wrong.csv"
    path.write_text("predicate,subject,verdict\ncity,Troy,reject\ncitty,Lima,reject\ncity,Lima,maybe\n")
    message = cli("reject", run, "--file", path, status=2)
    assert "line 3" in message and "Did you mean 'city'" in message and "line 4: 'maybe'" in message
    assert Store.open(run).fact_verdicts() == {}


def test_a_verdict_column_left_blank_rejects_nothing(cli, run, tmp_path):
    (tmp_path / "wrong.csv").write_text("predicate,subject,verdict\ncity,Troy,\n")
    assert "holds no verdict" in cli("reject", run, "--file", tmp_path / "wrong.csv", status=2)


def test_an_exported_csv_can_be_handed_back_with_verdicts(kb, run, tmp_path):
    path = tmp_path / "beliefs.csv"
    kb.export(path, predicate="city")
    verdict = pl.when(pl.col("iteration") == 1).then(pl.lit("reject"))
    pl.read_csv(path).with_columns(verdict=verdict).write_csv(path)
    kb.judge_file(path, accept=True)
    expected = {fact for fact in LEARNED[1] if fact.predicate == "city" and fact.subject != "Atlantis"}
    assert Store.open(run).fact_verdicts() == dict.fromkeys(expected, False)


def test_a_file_may_list_patterns(kb, tmp_path):
    (tmp_path / "wrong.csv").write_text("predicate,pattern\ncity,gates of _\n")
    assert facts(kb.judge_file(tmp_path / "wrong.csv", accept=False)["removed"]) == {
        "city(Gondor)",
        "place(Gondor)",
    }


def test_the_review_queue_holds_only_what_needs_a_verdict(kb):
    queue = kb.review_queue(100).with_columns(pl.col("subject").replace("guinea pigs", "guinea pig"))
    assert set(queue.select(FACT).rows()) == {*LEARNED[1], *LEARNED[2]} - {Fact("city", "Atlantis")}
    first = queue.row(0)[:3]
    kb.accept(*first)
    assert first not in kb.review_queue(100).select(FACT).rows()


def test_a_verdict_given_twice_is_one_step(cli, run):
    cli("reject", run, "city", "Troy")
    assert "already rejected city(Troy)" in cli("reject", run, "city", "Troy")
    assert "Undone: rejected city(Troy)" in cli("undo", run)
    assert "is believed" in cli("why", run, "city", "Troy")


def test_any_one_verdict_can_be_withdrawn_and_that_undone(cli, kb, run):
    kb.reject("city", "Troy")
    kb.reject("city", pattern="gates of _")
    kb.reject(alias="City of Kings")
    kb.accept("city", "Narnia")
    before = state(run)
    cli("withdraw", run, "city", "--pattern", "gates of _")
    cli("withdraw", run, "--alias", "City of Kings")
    assert "+ city(Troy)" in cli("withdraw", run, "city", "troy")
    assert kb.corrections()["subject"].to_list() == ["Narnia"]
    assert "No verdict stands" in cli("withdraw", run, "city", "Troy", status=2)
    for _ in range(3):
        kb.undo()
    assert state(run) == before


def test_a_withdrawn_rejection_does_not_bring_back_a_rival(kb):
    kb.reject("capital_of", "Lima", "Peru")
    kb.accept("capital_of", "Lima", "Chile")
    kb.withdraw("capital_of", "Lima", "Peru")
    assert (
        "clashes with capital_of(Lima, Chile)" in kb.why("capital_of", "Lima", "Peru")["reasons"][0]["detail"]
    )


def test_an_undo_out_of_turn_cannot_make_verdicts_contradict_each_other(kb, view):
    first = kb.accept("capital_of", "Troy", "Chile")["step"]
    second = kb.reject("capital_of", "Troy", "Chile")["step"]
    kb.accept("capital_of", "Troy", "Turkey")
    for step, cause in (first, "another verdict"), (second, "contradicts"):
        with pytest.raises(InputError, match=cause):
            undo(view, step)


@pytest.mark.parametrize("title", ["correct?", "Right", "wrong?", "keep", "checked by Ann", ""])
def test_a_column_of_yes_and_no_is_followed_or_refused(kb, run, tmp_path, title):
    path = tmp_path / "checked.csv"
    path.write_text(f"predicate,subject,object,confidence,{title}\ncity,Lima,,0.9,yes\ncity,Troy,,0.9,no\n")
    if title in ("correct?", "Right"):
        kb.judge_file(path, accept=False)
        assert Store.open(run).fact_verdicts() == {Fact("city", "Lima"): True, Fact("city", "Troy"): False}
    else:
        with pytest.raises(InputError, match=f"{re.escape(title) or 'column 5'}.*may be the verdict"):
            kb.judge_file(path, accept=False)


def test_an_export_with_evidence_and_notes_is_a_file_of_verdicts(kb, tmp_path):
    kb.export(path := tmp_path / "beliefs.csv", predicate="borders", evidence=True, include="stated")
    pl.read_csv(path).with_columns(notes=pl.lit("no")).write_csv(path)
    assert len(kb.judge_file(path, accept=False)["removed"]) == 2
