"""Names without their case, as searches compare them."""

import re
import unicodedata
from typing import Final

# Every character that has a case folding in Unicode 14, in runs of assigned code points. Unicode
# never changes the folding of an assigned character, so a folded name is the same on every Python.
_CASED: Final = re.compile(
    "["
    "\u0041-\u0376\u037f\u0386-\u038a\u038c\u038e-\u03a1\u03a3-\u052e\u0531-\u0556\u0587"
    "\u10a0-\u10c5\u10c7\u10cd\u13f8-\u13fd\u1c80-\u1c88\u1c90-\u1cba\u1cbd-\u1cbf\u1e00-\u1f0f"
    "\u1f18-\u1f1d\u1f28-\u1f3f\u1f48-\u1f4d\u1f50-\u1f56\u1f59\u1f5b\u1f5d\u1f5f-\u1f6f"
    "\u1f80-\u1fb4\u1fb6-\u1fc4\u1fc6-\u1fd3\u1fd6-\u1fdb\u1fe2-\u1fec\u1ff2-\u1ff4\u1ff6-\u1ffc"
    "\u2126-\u2183\u24b6-\u24cf\u2c00-\u2cf2\ua640-\ua69a\ua722-\ua7c9\ua7d0\ua7d6-\ua7d8\ua7f5"
    "\uab70-\uabbf\ufb00-\ufb06\ufb13-\ufb17\uff21-\uff3a\U00010400-\U00010427"
    "\U000104b0-\U000104d3\U00010570-\U0001057a\U0001057c-\U0001058a\U0001058c-\U00010592"
    "\U00010594-\U00010595\U00010c80-\U00010cb2\U000118a0-\U000118bf\U00016e40-\U00016e5f"
    "\U0001e900-\U0001e921"
    "]+"
)


def folded(name: str) -> str:
    """Fold a name as a log holds it. The dotted and dotless i of Turkish both count as i."""
    if name.isascii():
        return name.lower()
    caseless = _CASED.sub(lambda run: run[0].casefold(), name)
    return caseless.replace("i\u0307", "i").replace("\u0131", "i")


def folded_query(text: str) -> str:
    """Fold a name as someone typed it, to be compared with `folded` ones."""
    return folded(unicodedata.normalize("NFC", text))
