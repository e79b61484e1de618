"""What a glTF or VRM file says about its own terms of use."""

from greenroom.formats.gltf.schema import Document, label

# VRM 1.0's keys, then 0.x's, whose spelling is the specification's.
_TERMS = {
    "name": "title",
    "authors": "by",
    "copyrightInformation": "copyright",
    "licenseUrl": "licence",
    "otherLicenseUrl": "other licence",
    "thirdPartyLicenses": "others' licences",
    "avatarPermission": "who may act as it",
    "commercialUsage": "commercial use",
    "creditNotation": "credit",
    "allowRedistribution": "redistribution",
    "modification": "modification",
    "allowExcessivelyViolentUsage": "very violent use",
    "allowExcessivelySexualUsage": "very sexual use",
    "allowPoliticalOrReligiousUsage": "political or religious use",
    "allowAntisocialOrHateUsage": "antisocial or hateful use",
    "title": "title",
    "author": "by",
    "licenseName": "licence",
    "license": "licence",
    "source": "source",
    "otherPermissionUrl": "other permissions",
    "allowedUserName": "who may act as it",
    "commercialUssageName": "commercial use",
    "violentUssageName": "violent use",
    "sexualUssageName": "sexual use",
}
_UNSTATED = {  # What VRM 1.0 means by leaving a term out.
    "avatarPermission": "onlyAuthor",
    "commercialUsage": "personalNonProfit",
    "creditNotation": "required",
    "allowRedistribution": False,
    "modification": "prohibited",
    "allowExcessivelyViolentUsage": False,
    "allowExcessivelySexualUsage": False,
    "allowPoliticalOrReligiousUsage": False,
    "allowAntisocialOrHateUsage": False,
}


def licence(document: Document) -> str:
    """A sentence for `greenroom check`."""
    extensions, asset = document.extensions or {}, document.asset
    vrm = extensions.get("VRMC_vrm") or extensions.get("VRM")
    meta = vrm.get("meta") if isinstance(vrm, dict) else asset.extras
    given = {"copyrightInformation": asset.copyright} | (meta if isinstance(meta, dict) else {})
    terms = {_TERMS[key]: words for key, value in given.items() if key in _TERMS and (words := _words(value))}
    stated = [f"{term}: {terms[term]}" for term in dict.fromkeys(_TERMS.values()) if term in terms]
    sentence = "; ".join(stated) or "the file states none; ask its author before you share it"
    unstated = [f"{_TERMS[key]}: {_words(value)}" for key, value in _UNSTATED.items() if not _words(given.get(key))]
    defaults = (
        f" Unstated, and so VRM's defaults: {'; '.join(unstated)}." if unstated and "VRMC_vrm" in extensions else ""
    )
    return f"Licence: {sentence}.{defaults}"


def _words(value: object) -> str:
    if isinstance(value, bool):
        return "allowed" if value else "not allowed"
    names = value if isinstance(value, list) else [value]
    return label(", ".join(each for each in names if isinstance(each, str))).strip()
