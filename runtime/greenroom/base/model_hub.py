"""Files from Hugging Face, for the optional extras that need a pretrained model."""

from pathlib import Path

from huggingface_hub import hf_hub_download, try_to_load_from_cache

from greenroom.base.errors import GreenroomError


def hub_file(repository: str, name: str, advice: str, revision: str | None = None) -> Path:
    """One that is already here costs no request, which the client's `local_files_only` does not ensure."""
    if isinstance(cached := try_to_load_from_cache(repository, name, revision=revision), str):
        return Path(cached)
    try:
        return Path(hf_hub_download(repository, name, revision=revision))
    except Exception as error:  # The client raises those of whichever HTTP library it uses.
        what = f"{Path(name).name} cannot be fetched from {repository} on Hugging Face ({type(error).__name__})"
        raise GreenroomError(f"{what}; {advice}") from None
