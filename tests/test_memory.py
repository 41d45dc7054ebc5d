"""Memory grows with a text's length, however varied the text is."""

import tracemalloc

import numpy as np

import submax


def test_chinese_with_a_new_pair_at_each_character_is_searched_in_bounded_memory():
    codes = np.random.default_rng(0).integers(0x4E00, 0x4E00 + 5000, 2_000_000, np.uint32)
    codes[29::30] = ord("。")
    text = codes.tobytes().decode("utf-32-le")
    sentence, compressor = text[1_800_000:1_800_030], submax.Compressor()
    compressor.warm_up()
    tracemalloc.start()
    try:
        result = compressor.compress(text, sentence[5:13], budget=500)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert sentence in result.text
    assert peak < 180 * len(text)
