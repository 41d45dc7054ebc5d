"""LlamaIndex: a node postprocessor."""

from submax.errors import needs_extra
from submax.integrations.documents import SPANS_KEY, DocumentAdapter, Metadata

with needs_extra("llamaindex"):
    from llama_index.core.postprocessor.types import BaseNodePostprocessor
    from llama_index.core.schema import MetadataMode, NodeWithScore, QueryBundle


class SubmaxPostprocessor(DocumentAdapter, BaseNodePostprocessor):
    """Keeps what bears on the query, within one budget for all the nodes."""

    @classmethod
    def class_name(cls) -> str:
        return "SubmaxPostprocessor"

    def _postprocess_nodes(
        self, nodes: list[NodeWithScore], query_bundle: QueryBundle | None = None
    ) -> list[NodeWithScore]:
        return self._survivors(nodes, query_bundle.query_str if query_bundle else None, _read, _copy)


def _read(scored: NodeWithScore) -> tuple[str, Metadata]:
    return scored.node.get_content(MetadataMode.NONE), scored.node.metadata


def _copy(scored: NodeWithScore, text: str, metadata: Metadata) -> NodeWithScore:
    """LlamaIndex shows a node's metadata to the model, so the offsets are excluded from that."""
    node = scored.node.model_copy(update={"metadata": metadata})
    node.excluded_llm_metadata_keys = [*node.excluded_llm_metadata_keys, SPANS_KEY]
    node.excluded_embed_metadata_keys = [*node.excluded_embed_metadata_keys, SPANS_KEY]
    node.set_content(text)
    return NodeWithScore(node=node, score=scored.score)
