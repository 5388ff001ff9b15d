"""The app lists XML invoices and the attachments of mails, and offers no page where there is none."""

from tests.batch.outlook import attachment, msg
from tests.invoices.xml_invoices import KSEF, UBL, changed


def test_an_xml_invoice_has_nothing_to_review_or_to_teach(start):
    app = start()
    assert app.request("PUT", "files?name=a.msg", msg(attachment("a.xml", KSEF)))[0] == 200
    assert app.request("PUT", "files?last&name=b.xml", changed(UBL, ">148.70", ">149.70"))[0] == 200
    overview = app.overview()
    listed = [(one["mark"], one["link"]) for supplier in overview["suppliers"] for one in supplier["documents"]]
    assert listed == [("fault", None), ("holds", None)]
    (card,) = overview["attention"]
    assert (card["link"], "the XML states" in card["reason"]) == (None, True)
    assert "has no page" in app.post(f"files/{card['id']}/0/screen")["error"]
