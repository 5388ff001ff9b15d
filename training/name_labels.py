"""Say of each phrase that may be a name whether it is the issuer's or the customer's, as the truth file has them."""

from proofsum.judgement.names import front_lines, name_features
from proofsum.templating.labels import squeeze


def label_names(sheet, truth, row_lines):
    """Return the features and the roles. A phrase that has only a part of a name, or much more, is left out."""
    names = {
        "issuer": _plain(truth.get("issuer") or truth.get("supplier") or ""),
        "customer": _plain(truth.get("holder") or truth.get("customer") or ""),
    }
    things, roles = [], []
    for spot, features in name_features(sheet, front_lines(sheet, row_lines)).items():
        text = _plain(spot.text)
        whole = [role for role, name in names.items() if name and name in text]
        is_part = any(len(text) > 3 and text in name for name in names.values())
        is_name = whole and (
            whole[-1] == "customer"
            or len(text) <= len(names["issuer"]) + 4
            or (features["ends in legal form"] and text.startswith(names["issuer"]))
        )
        if is_name or not is_part:
            things.append(features)
            roles.append(whole[-1] if is_name else "other")
    return things, roles


def _plain(text):
    return squeeze(text).replace(".", "").replace(",", "")
