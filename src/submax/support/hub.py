"""The only network use in the library: fetching a file from Hugging Face, once."""

from pathlib import Path

from submax.errors import ModelError


def hub_home() -> Path:
    """Where files derived from models are cached. `HF_HOME` moves it, and the models with it."""
    from huggingface_hub import constants

    return Path(constants.HF_ASSETS_CACHE, "submax")


def fetch(repo: str, filename: str, *, revision: str | None = None, advice: str) -> Path:
    """The path of a repository's file. Once the file is cached, the hub is not asked again."""
    import huggingface_hub as hub

    try:
        if isinstance(cached := hub.try_to_load_from_cache(repo, filename, revision=revision), str):
            return Path(cached)
        # A download retries for minutes. One request that does not tells us first whether to try.
        url = hub.hf_hub_url(repo, filename, revision=revision)
        hub.get_hf_file_metadata(url, timeout=hub.constants.HF_HUB_ETAG_TIMEOUT)
        return Path(hub.hf_hub_download(repo, filename, revision=revision))
    except Exception as error:  # the hub's, its HTTP client's or the file system's
        cause = type(error).__name__
        wait = "for a slow mirror raise HF_HUB_ETAG_TIMEOUT, or else " if "Timeout" in cause else ""
        raise ModelError(f"could not download {filename} of {repo} ({cause}): {wait}{advice}") from error
