"""Laws of blocks, labels, the bitmap and repair, held against plain sets of numbers."""

from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from kubeling.domain.allocation import bitmap
from kubeling.domain.allocation.blocks import LAST_ID, Block, UidRange, parse_block, parse_range
from kubeling.domain.allocation.choice import choose
from kubeling.domain.allocation.findings import MOST_PARTNERS, examine
from kubeling.domain.allocation.holdings import Holding, holding_of, marks_of
from kubeling.domain.allocation.labels import Label, McsRange, parse_label, parse_mcs_range
from kubeling.domain.allocation.record import marking, used_blocks
from kubeling.domain.allocation.settings import Settings, parse_settings
from support.allocation import annotated


def blocks(first, last):
    return st.lists(st.integers(first, last), min_size=2, max_size=2).map(
        lambda ends: Block(*sorted(ends))
    )


def ranges(first, last):
    def cut(whole):
        sizes = st.integers(1, whole.end - whole.start + 1)
        return sizes.map(lambda size: UidRange(whole.start, whole.end, size))

    return blocks(first, last).flatmap(cut)


def mcs_ranges(most_categories):
    prefixes = st.sampled_from(["", "s0", "s0:", "system_u:object_r:file_t:s0"])
    return st.integers(1, 5).flatmap(
        lambda width: st.builds(
            McsRange, prefixes, st.just(width), st.integers(width, most_categories)
        )
    )


def ids_of(*some):
    return {id_ for block in some for id_ in range(block.start, block.end + 1)}


def bits_of(offsets):
    return sum(1 << offset for offset in set(offsets))


SETTINGS = st.builds(Settings, ranges(20, 100), mcs_ranges(9), st.integers(1, 5))
HOLDINGS = st.dictionaries(
    st.text("abc", min_size=1, max_size=3),
    st.builds(Holding, st.lists(blocks(0, 120), max_size=3).map(tuple)),
    max_size=MOST_PARTNERS + 1,
)
OFFSETS = st.sets(st.integers(0, 80))


@given(blocks(1, LAST_ID), ranges(1, LAST_ID), mcs_ranges(1024))
def test_texts_round_trip(block, uids, labels):
    assert parse_block(str(block)).unwrap() == block
    assert parse_block(f"{block.start}-{block.end}").unwrap() == block
    assert parse_range(str(uids)).unwrap() == uids
    assert parse_mcs_range(str(labels)).unwrap() == labels


@given(st.text("0123456789/-,:cs \n") | st.text())
def test_any_text_is_read_or_refused_with_a_reason(text):
    holding = holding_of(annotated("a", text))
    assert holding.blocks or holding.faults
    holding = holding_of(annotated("a", mcs=text))
    assert holding.label or holding.faults or not text
    assert repr(text) in parse_settings(text, text).failure()


@given(ranges(0, LAST_ID), st.data())
def test_a_block_of_a_range_touches_only_itself(uids, data):
    offset = data.draw(st.integers(0, uids.count - 1))
    block = uids.block_at(offset)
    assert uids.start <= block.start <= block.end <= uids.end
    assert list(uids.touched_by(block)) == [offset]
    assert uids.block_at(uids.count) is None


@given(mcs_ranges(1024), st.data())
def test_a_label_gives_back_its_number(labels, data):
    offset = data.draw(st.integers(0, labels.count - 1))
    label = labels.label_at(offset)
    assert parse_label(str(label)).unwrap() == label
    assert label.offset == offset


@given(st.sets(st.integers(0, 1023), min_size=1, max_size=5))
def test_a_number_gives_back_its_label(categories):
    label = Label("s0:", tuple(sorted(categories, reverse=True)))
    assert McsRange("s0", len(categories)).label_at(label.offset) == label


@given(mcs_ranges(9))
def test_a_range_holds_each_choice_of_categories_once_in_order(labels):
    choices = sorted(combinations(reversed(range(labels.categories)), labels.width))
    assert [labels.label_at(offset).categories for offset in range(labels.count)] == choices
    assert labels.label_at(labels.count) is None


@given(st.lists(st.builds(range, st.integers(0, 80), st.integers(0, 80))))
def test_a_bitmap_round_trips(spans):
    bits = bitmap.from_spans(spans)
    assert bits == bits_of(offset for span in spans for offset in span)
    assert bitmap.from_spans(bitmap.to_spans(bits)) == bits
    assert bitmap.decode(bitmap.encode(bits)).unwrap() == bits


@given(SETTINGS, HOLDINGS)
def test_a_repair_marks_exactly_the_blocks_that_hold_a_used_id(settings, holdings):
    used = ids_of(*(block for holding in holdings.values() for block in holding.blocks))
    touched = [n for n in range(settings.capacity) if ids_of(settings.uids.block_at(n)) & used]
    assert marks_of(settings, holdings.values()) == bits_of(touched)


@given(SETTINGS, HOLDINGS, st.fixed_dictionaries({"range": st.text(), "data": st.text()}))
def test_a_repair_is_idempotent_and_mends_any_record(settings, holdings, record):
    used = marks_of(settings, holdings.values())
    repaired = marking(settings, record, used)
    assert used_blocks(settings, repaired).unwrap() == used
    assert marking(settings, repaired, marks_of(settings, reversed(holdings.values()))) == repaired


@given(HOLDINGS)
def test_the_pairs_are_those_that_share_an_id(holdings):
    ids = {name: ids_of(*holding.blocks) for name, holding in holdings.items()}
    pairs = [(a, b) for a, b in combinations(sorted(ids), 2) if ids[a] & ids[b]]
    assert [finding.namespaces for finding in examine(holdings)] == pairs


@given(SETTINGS, OFFSETS, OFFSETS, st.none() | st.integers(0, 80))
def test_the_choice_is_the_reservation_or_the_lowest_free_block(settings, taken, held, reserved):
    chosen = choose(settings, taken=bits_of(taken), held=bits_of(held), reserved=reserved)
    free = set(range(settings.capacity)) - taken - held
    assert chosen not in held
    assert chosen == (min(free, default=None) if reserved in {None, *held} else reserved)
