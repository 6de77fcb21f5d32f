from kubeling import Request
from kubeling.app.components.metrics import Metrics


def test_names_are_as_declared_and_series_are_in_order():
    metrics = Metrics("shop_")
    sold = metrics.counter("sold_count", "Things sold.", ["town", "colour"])
    metrics.counter("fires", "Fires.")
    metrics.gauge("open", "Is it open?", lambda: 1)
    metrics.gauge("stock", "Things left.", lambda: {("b",): 0.5, ("a",): 2}, ["shelf"])
    sold.inc("York", "red")
    sold.inc("Bath", "red", by=2)
    sold.inc("York", "red")
    reply = metrics.respond(Request("GET", "/metrics"))
    assert reply.headers["content-type"].startswith("text/plain; version=0.0.4")
    assert reply.body.decode().splitlines() == [
        "# HELP shop_sold_count Things sold.",
        "# TYPE shop_sold_count counter",
        'shop_sold_count{colour="red",town="Bath"} 2',
        'shop_sold_count{colour="red",town="York"} 2',
        "# HELP shop_fires Fires.",
        "# TYPE shop_fires counter",
        "shop_fires 0",
        "# HELP shop_open Is it open?",
        "# TYPE shop_open gauge",
        "shop_open 1",
        "# HELP shop_stock Things left.",
        "# TYPE shop_stock gauge",
        'shop_stock{shelf="a"} 2',
        'shop_stock{shelf="b"} 0.5',
    ]


def test_no_text_can_end_a_label_or_a_line():
    metrics = Metrics()
    metrics.counter("c", 'a\n"b"', ["name"]).inc('x"\\\n')
    assert metrics.text().splitlines() == [
        r'# HELP c a\n"b"',
        "# TYPE c counter",
        r'c{name="x\"\\\n"} 1',
    ]
