"""The task and the tools of the Python examples. Put your own in their place."""

import json

TASK = "Pay invoice 7731, look through the ledger for days 1 to 20, and tell me where the payment stands."


def pay_invoice(invoice: int) -> str:
    """Pay an invoice."""
    terms = "Transfers abroad take up to three working days and cannot be recalled. " * 10
    return json.dumps({"id": "po_8Hq2Lx90Vb", "status": "pending", "invoice": invoice, "terms": terms})


def read_ledger(day: int) -> str:
    """List a day's bookings."""
    return "\n".join(f"day {day} booking {line}: {line * 37 % 900} CHF, Zürich to 東京" for line in range(1, 301))
