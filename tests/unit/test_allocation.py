"""Blocks, labels, the bitmap and findings. Whole rounds are in integration/test_allocator.py."""

import pytest

from kubeling.domain.allocation import bitmap
from kubeling.domain.allocation.blocks import parse_block, parse_range
from kubeling.domain.allocation.findings import MOST_PARTNERS, SHARED_IDS, examine
from kubeling.domain.allocation.holdings import holdings_of, marks_of
from kubeling.domain.allocation.labels import parse_label, parse_mcs_range
from kubeling.domain.allocation.record import used_blocks
from kubeling.domain.allocation.settings import MOST_BLOCKS, parse_settings
from kubeling.domain.allocation.usage import survey
from support.allocation import GROUPS, annotated, vectors

SETTINGS = parse_settings("5000-5999/100").unwrap()


def outcome(parsed, **fields):
    def describe(value):
        return {"text": str(value)} | {key: getattr(value, name) for key, name in fields.items()}

    return parsed.map(describe).value_or({"error": True})


def members(bits):
    return [offset for span in bitmap.to_spans(bits) for offset in span]


@vectors("block")
def test_blocks(case):
    assert outcome(parse_block(case["text"]), start="start", end="end") == case["expect"]


@vectors("range")
def test_ranges(case):
    assert outcome(parse_range(case["text"]), blocks="count") == case["expect"]


@vectors("blockAt")
def test_the_block_at_an_offset(case):
    block = parse_range(case["range"]).unwrap().block_at(case["offset"])
    assert (block and str(block)) == case["expect"]


@vectors("mcsRange")
def test_mcs_ranges(case):
    assert outcome(parse_mcs_range(case["text"]), labels="count") == case["expect"]


@vectors("labelAt")
def test_the_label_at_an_offset(case):
    label = parse_mcs_range(case["mcsRange"]).unwrap().label_at(case["offset"])
    assert (label and str(label)) == case["expect"]


@vectors("label")
def test_labels(case):
    assert outcome(parse_label(case["text"]), offset="offset") == case["expect"]


@vectors("bitmap")
def test_bitmaps(case):
    bits = bitmap.from_spans(range(offset, offset + 1) for offset in case["used"])
    assert bitmap.encode(bits) == case["expect"]
    assert members(bitmap.decode(case["expect"]).unwrap()) == case["used"]


@vectors("repair")
def test_repairs(case):
    holdings = holdings_of(annotated(*each) for each in case["namespaces"].items())
    used = marks_of(parse_settings(case["range"]).unwrap(), holdings.values())
    pairs = [list(each.namespaces) for each in examine(holdings) if each.reason == SHARED_IDS]
    assert {"used": members(used), "data": bitmap.encode(used), "overlaps": pairs} == case["expect"]


@pytest.mark.parametrize(
    "text", ["", "1 /2", "+1/2", "-1/2", "1_0/2", "\u0661/2", "1/2\n3", "0/4294967296", "9" * 5000]
)
def test_a_block_is_plain_digits(text):
    assert "block" in parse_block(text).failure()


@pytest.mark.parametrize("text", ["s0", "s0:", "s0:c1024", "s0:c1,", "s0:c1.c5", "s0:c1, c2"])
def test_a_label_ends_in_single_categories(text):
    assert "categories" in parse_label(text).failure()


def test_blanks_around_a_text_are_ignored():
    assert parse_settings(" 5000-5999/100\n", "\ts0:/2 ", 0).unwrap() == SETTINGS


@pytest.mark.parametrize(("text", "label"), [("/2", "c1,c0"), ("s0:c9,/1", "s0:c9,c0")])
def test_some_prefixes_need_no_colon(text, label):
    assert str(parse_mcs_range(text).unwrap().label_at(0)) == label


@pytest.mark.parametrize(("record", "used"), [({}, 0), ({"data": None}, 0), ({"data": "AAE="}, 1)])
def test_data_may_be_missing_or_padded(record, used):
    assert used_blocks(SETTINGS, {"range": "5000-5999/100"} | record).unwrap() == used


@pytest.mark.parametrize("data", ["!!", "AQ", "é", 7, "BAA="])
def test_other_data_is_damage(data):
    assert used_blocks(SETTINGS, {"range": "5000-5999/100", "data": data}).failure().is_damaged


def test_the_record_of_a_huge_range_stays_small_enough_to_store():
    settings = parse_settings("0-4294967295/1").unwrap()
    marks = settings.marks([parse_block("0-4294967295").unwrap()])
    assert marks.bit_count() == settings.capacity == MOST_BLOCKS
    assert len(bitmap.encode(marks)) < 1.5 * 2**20


def test_findings_name_their_cause():
    namespaces = [
        annotated("a", "1/10,junk", "s0:c1,c2"),
        annotated("b", "8-20", "s0:c2,c1"),
        annotated("c", "30/5,32/5", "s1:c2,c1"),
        annotated("d", "40/1", "s0", {GROUPS: "x"}),
        annotated("e", mcs=""),
        annotated("f", mcs=""),
    ]
    messages = [each.message.rsplit(": a ")[0] for each in examine(holdings_of(namespaces))]
    assert messages == [
        "namespace a: cannot read 'junk' in the annotation openshift.io/sa.scc.uid-range",
        "namespace d: cannot read 's0' in the annotation openshift.io/sa.scc.mcs",
        f"namespace d: cannot read 'x' in the annotation {GROUPS}",
        "namespaces a and b share the MCS label s0:c2,c1",
        "namespaces a and b share the ids 8-10",
    ]


def test_a_crowd_of_copies_is_named_in_a_linear_number_of_pairs():
    holdings = holdings_of(annotated(f"n{n}", "5000/100", "s0:c1,c0") for n in range(300))
    findings = examine(holdings)
    assert len(findings) <= 2 * MOST_PARTNERS * len(holdings)
    assert len({(each.reason, name) for each in findings for name in each.namespaces}) == 600


def test_a_survey_compares_the_record_with_the_namespaces():
    record = {"range": "5000-5999/100", "data": bitmap.encode(0b11)}
    usage = survey(SETTINGS, record, [annotated("a", "5000/100,5500/100"), annotated("b")])
    assert [usage[key] for key in ("used", "reclaimable", "unrecorded", "free")] == [2, 1, 1, 7]
    assert (usage["freeIds"], usage["waiting"]) == (["5200-5499", "5600-5999"], ["b"])
