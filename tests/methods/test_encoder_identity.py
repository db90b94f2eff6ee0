"""An encoder is known by its content, and what 0.2.0 stored under its name still serves."""

import json
import os
import shutil
from datetime import timedelta
from hashlib import blake2b

import pytest
import transformers
from huggingface_hub import hf_hub_download, try_to_load_from_cache
from made_up_heads import XLMR_KEY_OF_0_2, heads_trained_on
from safetensors.torch import load_file, save_file
from sqlalchemy import func

from lexbuild import LexbuildError
from lexbuild.methods.encoding import checkpoint
from lexbuild.methods.encoding.checkpoint import Checkpoint
from lexbuild.methods.encoding.encoder import Encoder
from lexbuild.methods.encoding.identity import XLMR_COMMIT, EncoderIdentity, same_vectors
from lexbuild.methods.encoding.int8 import CALIBRATION
from lexbuild.methods.tuning.pretrained import MINILM
from lexbuild.model.vectors import Target
from lexbuild.settings import XLMR_ENCODER, Settings
from lexbuild.store import tables

pytestmark = pytest.mark.slow

SIZES = {"hidden_size": 8, "intermediate_size": 8, "num_attention_heads": 2}
LAYERS = "verbs:8-11 nouns:0-11"


@pytest.fixture(scope="module", autouse=True)
def _away_from_the_users_cache(tmp_path_factory):
    cache = tmp_path_factory.mktemp("cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(checkpoint, "user_cache_path", lambda _: cache)
        yield


@pytest.fixture(scope="module")
def downloaded(tmp_path_factory):
    """The untuned model, whose weights the other tests need too."""
    return as_downloaded(MINILM.name, tmp_path_factory.mktemp("downloaded"))


def as_downloaded(name, folder):
    """Fill a folder with an encoder's files, as a download leaves them."""
    on_the_hub = Checkpoint(name)
    assert on_the_hub.tokenizer and on_the_hub.bert_weights()
    for file in on_the_hub.folder.iterdir():
        (folder / file.name).symlink_to(file.resolve())
    return folder


def small_tokenizer(**options):
    return transformers.BertTokenizer(**options).train_new_from_iterator(CALIBRATION, 300)


def save_small(folder, kind="bert", **sizes):
    """A model as the Hub has it: with a head for masked words, and twelve layers."""
    tokenizer = small_tokenizer()
    sizes = {"vocab_size": len(tokenizer), **SIZES, **sizes}
    config = transformers.AutoConfig.for_model(kind, **sizes)
    transformers.AutoModelForMaskedLM.from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def key_of(folder):
    return Encoder(str(folder)).key


def key_stored_by_0_2(folder, precision):
    files = [path for path in sorted(folder.iterdir()) if path.is_file()]
    stamps = [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    revision = blake2b(json.dumps(stamps).encode(), digest_size=6).hexdigest()
    return f"{folder}@{revision} {LAYERS} {precision}"


def shards_of(lexicon):
    return sorted(lexicon.home.folder("vectors").iterdir())


def test_xlmr_keeps_the_key_of_0_2():
    key = Encoder(XLMR_ENCODER, "fp32").key
    assert key == f"FacebookAI/xlm-roberta-base@e73636d4f797 {LAYERS} fp32"


def test_only_the_pinned_commit_of_xlmr_is_asked_for(monkeypatch):
    asked = []

    def refuse(name, revision, local_files_only):
        asked.append(revision)
        raise OSError("There is no network.")

    monkeypatch.setattr(transformers.AutoConfig, "from_pretrained", refuse)
    with pytest.raises(LexbuildError, match="There is no network"):
        Encoder(XLMR_ENCODER)
    assert asked == [XLMR_COMMIT, XLMR_COMMIT]


def test_an_encoder_in_a_folder_has_the_vectors_of_its_name_on_the_hub(downloaded):
    assert same_vectors(key_of(downloaded), key_of(MINILM.name))


@pytest.mark.skipif(
    not try_to_load_from_cache(XLMR_ENCODER, "model.safetensors", revision=XLMR_COMMIT),
    reason="XLM-R's gigabyte of weights has not been downloaded",
)
def test_xlmr_in_a_folder_is_the_encoder_of_0_2(tmp_path):
    key = key_of(as_downloaded(XLMR_ENCODER, tmp_path))
    assert same_vectors(key, key_of(XLMR_ENCODER))
    assert heads_trained_on(XLMR_KEY_OF_0_2).reads(key)


def test_a_build_and_shards_stored_by_0_2_under_a_folder_still_serve(demo_copy, downloaded):
    old_key = key_stored_by_0_2(downloaded, Encoder(MINILM.name).precision)
    with demo_copy.database.engine.begin() as connection:
        long_ago = func.now() - timedelta(days=100)
        connection.execute(tables.build.update().values(encoder=old_key, started_at=long_ago))
        shards = tables.vector_shard.update().values(encoder=old_key, written_at=long_ago)
        connection.execute(shards)
    assert Encoder.for_key(Settings(encoder=str(downloaded)), old_key)
    before = shards_of(demo_copy)
    demo_copy.build(encoder=str(downloaded), keep_builds=1)
    # Nothing was encoded again, and nothing was pruned with the old build.
    assert shards_of(demo_copy) == before


@pytest.mark.parametrize("kind", ["bert", "electra"])
def test_a_model_is_the_same_after_save_pretrained(tmp_path, kind):
    first, second = save_small(tmp_path / "first", kind), tmp_path / "second"
    transformers.AutoModel.from_pretrained(first).save_pretrained(second, max_shard_size="20KB")
    transformers.AutoTokenizer.from_pretrained(first).save_pretrained(second)
    assert same_vectors(key_of(first), key_of(second))
    assert heads_trained_on(key_of(first)).reads(key_of(second))


def test_one_changed_weight_makes_another_encoder_though_size_and_date_are_kept(tmp_path):
    file = save_small(tmp_path) / "model.safetensors"
    before, stamp = key_of(tmp_path), file.stat()
    weights = {name: tensor.clone() for name, tensor in load_file(file).items()}
    weights["bert.embeddings.word_embeddings.weight"][77, 3] += 1
    save_file(weights, file, metadata={"format": "pt"})
    os.utime(file, ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
    assert file.stat().st_size == stamp.st_size
    assert not same_vectors(key_of(tmp_path), before)
    assert not heads_trained_on(before).reads(key_of(tmp_path))
    with pytest.raises(LexbuildError, match="has changed since the build"):
        Encoder.for_key(Settings(encoder=str(tmp_path)), before)


def test_another_tokenizer_makes_another_encoder(tmp_path):
    before = key_of(save_small(tmp_path))
    small_tokenizer(do_lower_case=False).save_pretrained(tmp_path)
    assert not same_vectors(key_of(tmp_path), before)


def test_other_weights_under_the_name_of_xlmr_get_no_shipped_weights(tmp_path, monkeypatch):
    save_small(tmp_path / XLMR_ENCODER)
    monkeypatch.chdir(tmp_path)
    assert not heads_trained_on(XLMR_KEY_OF_0_2).reads(key_of(XLMR_ENCODER))


def test_the_weights_are_digested_only_once(tmp_path, monkeypatch):
    before = key_of(save_small(tmp_path))
    monkeypatch.setattr(Checkpoint, "digest_content", None)
    assert key_of(tmp_path) == before


def test_heads_stored_by_0_2_read_what_they_read_then(tmp_path):
    heads = heads_trained_on(key_stored_by_0_2(save_small(tmp_path), "int8"))
    assert heads.reads(key_of(tmp_path))
    assert not heads.reads(key_of(save_small(tmp_path)))
    from_the_hub = heads_trained_on(f"lab/bert@0123456789ab {LAYERS} int8")
    assert from_the_hub.reads(f"lab/bert@ba9876543210+00ff {LAYERS} bf16")
    assert not from_the_hub.reads(f"lab/other@0123456789ab+00ff {LAYERS} int8")


def test_vectors_of_other_layers_or_another_precision_are_not_mixed():
    key = f"lab/bert@0123456789ab+00ff {LAYERS} int8"
    assert same_vectors(key, f"/copy@ba9876543210+00ff {LAYERS} int8")
    assert not same_vectors(key, key.replace("int8", "fp32"))
    assert not same_vectors(key, key.replace("8-11", "0-12"))
    assert not same_vectors(key, "no key at all")


def test_a_folder_may_have_any_name():
    name = "/home/zoé/c++ models@lab/verbs:1 nouns:2"
    identity = EncoderIdentity(name, "0123456789ab", "00ff", "8-11", "0-11", "int8")
    assert EncoderIdentity.from_key(identity.key) == identity


def test_a_sentencepiece_file_is_enough_for_a_tokenizer(tmp_path):
    for name in ("config.json", "sentencepiece.bpe.model"):
        shutil.copy(hf_hub_download(XLMR_ENCODER, name, revision=XLMR_COMMIT), tmp_path)
    converted = Checkpoint(str(tmp_path)).tokenizer
    usual = Checkpoint(XLMR_ENCODER).tokenizer
    for text in CALIBRATION:
        options = {"text": text, "return_offsets_mapping": True}
        assert converted(**options) == usual(**options)


def test_a_tokenizer_that_gives_no_offsets_is_refused(tmp_path):
    config = transformers.T5Config(vocab_size=384, d_model=8, d_kv=4, d_ff=8, num_heads=2)
    transformers.T5Model(config).save_pretrained(tmp_path)
    transformers.ByT5Tokenizer().save_pretrained(tmp_path)
    with pytest.raises(LexbuildError, match="does not say where in a sentence"):
        key_of(tmp_path)


def test_flaubert_is_refused_for_its_tokenizer(tmp_path):
    transformers.FlaubertConfig(vocab_size=3).save_pretrained(tmp_path)
    (tmp_path / "vocab.json").write_text('{"<s>": 0, "</s>": 1, "a</w>": 2}')
    (tmp_path / "merges.txt").write_text("")
    with pytest.raises(LexbuildError, match="does not say where in a sentence"):
        key_of(tmp_path)


@pytest.mark.parametrize("embeddings", [50, 30_000])
def test_the_tokenizer_of_another_model_is_refused(tmp_path, embeddings):
    with pytest.raises(LexbuildError, match="does not belong to its model"):
        key_of(save_small(tmp_path, vocab_size=embeddings))


def test_a_piece_that_the_model_lacks_is_refused(tmp_path):
    tokenizer = transformers.AutoTokenizer.from_pretrained(save_small(tmp_path))
    tokenizer.add_tokens(["lexicographe"])
    tokenizer.save_pretrained(tmp_path)
    with pytest.raises(LexbuildError, match="does not belong to its model"):
        Encoder(str(tmp_path)).encode(["un lexicographe"], [[Target(3, 15, "NOUN")]])


def test_a_copy_that_was_cut_short_is_named(tmp_path):
    file = save_small(tmp_path) / "model.safetensors"
    file.write_bytes(file.read_bytes()[:-100])
    with pytest.raises(LexbuildError, match=r"model\.safetensors is damaged"):
        key_of(tmp_path)
