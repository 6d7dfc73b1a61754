"""Small tables, read as a user's files are."""

from datetime import datetime

from search_agent.adapters.extract.formats import extract_page
from search_agent.adapters.queries.sqlite import SqliteEngine
from search_agent.domain.queries.outcome import outcome_of
from search_agent.domain.queries.records import tables_of

ENGINE = SqliteEngine(seconds=20, megabytes=100)
ORDERS = """Order ID,Date,Region,Customer,Product,Units,Unit price,Amount,Status
A-1,2024-01-15,North,Acme Corp,Desk,2,$600.00,"$1,200.00",Paid
A-2,2024-03-02,South,Globex,Lamp,10,$20.50,$205.00,Paid
A-3,2024-03-17,North,Globex,Office chair,4,$150.00,$600.00,Refunded
A-4,2024-03-31,South,O'Neil & Sons,Lamp,1,$21.50,$21.50,Paid
A-5,2025-04-01,South,Globex,Office chair,7,$150.00,"$1,050.00",Pending
A-6,2025-06-09,South,Acme Corp,Desk,1,$650.00,$650.00,Paid
"""


def read(text, name="sales.csv", max_chars=10**7):
    return extract_page(
        text.encode(), url=f"file:///{name}", content_type=None, fetched_at=datetime.min, max_chars=max_chars
    )


def table(text=ORDERS, name="sales.csv", **more):
    (only,) = tables_of(read(text, name, **more))
    return only


def queried(sql, text=ORDERS, *, asked="", language="en", **more):
    return outcome_of(sql, table(text, **more), ENGINE.select, asked=asked, language=language)
