"""The compressors under comparison: submax's modes, three plain baselines and three peers."""

LABELS = {
    "fast": "submax fast",
    "balanced": "submax balanced",
    "best": "submax best",
    "cross-encoder": "submax best + cross-encoder",
    "no-coverage": "No coverage",
    "no-diversity": "No diversity",
    "no-relevance": "No relevance",
    "start": "Keep the start",
    "bm25": "BM25 top-k",
    "embedding": "Embedding top-k",
    "textcrusher": "TextCrusher",
    "llmslim": "llmslim",
    "llmlingua": "LLMLingua-2",
}
MODES = ("fast", "balanced", "best")
OURS = (*MODES, "cross-encoder")
ABLATIONS = ("no-coverage", "no-diversity", "no-relevance")
PEERS = ("textcrusher", "llmslim", "llmlingua")
BASELINES = ("start", "bm25", "embedding", *PEERS)

_BLUES = ("#6aa9f0", "#1f5fbf", "#143d7a", "#0a1f40")
_OTHERS = ("#999999", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#7b3294")
COLOURS = dict(zip(map(LABELS.get, OURS + BASELINES), _BLUES + _OTHERS, strict=True))
