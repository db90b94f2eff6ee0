"""The forms for sub-senses, references, translations, own fields and nouns' glosses."""

from curating import senses
from serving import error_in, send, texts, visiting

from lexbuild.curation.changes import AddSense

FIELDS = '[fields.origin]\ntitle = "Étym."\n[fields.aspect]\nvalues = ["état", "activité"]'


def test_an_entry_is_completed_in_its_forms(demo_copy):
    demo_copy.home.settings_file.write_text(FIELDS)
    sense = next(iter(senses(demo_copy)))
    [head] = demo_copy.decide(AddSense("voler", gloss="Aller.")).new_senses
    target = next(iter(senses(demo_copy, "porter")))
    with visiting(demo_copy) as web:

        def form(kind, **query):
            return web.page(f"/decide/{kind}", lemma="voler", back="/verb/voler", **query)

        page = send(web, form("nest", sense=sense), parent=head)
        assert texts(page, f"//*[@id='sense-{sense}']/h2/*[1]") == ["1a"]
        keys = web.page("/concordance/verb/voler")
        assert texts(keys, "//button[@data-key='2']/*") == ["1a", "2"]

        details = {"field.origin": "<volare>", "field.aspect": ["activité"]}
        send(
            web, form("sense", sense=sense), other_language="EN", other_translation="fly", **details
        )
        assert "Nothing was changed" in error_in(send(web, form("sense", sense=sense), 400))
        send(web, form("sense", sense=sense), **{"translation.en": "fly; soar"})

        assert form("refer", sense=sense).xpath("//input[@name='target']"), "some are proposed"
        assert "no entry" in error_in(form("refer", sense=sense, verb="xyzzy"))
        listed = form("refer", sense=sense, verb="porte")
        assert str(target) in listed.xpath("//input[@name='target']/@value")
        page = send(web, listed, target=target, relation="antonym", both_ways="yes")
        shown = texts(page, f"//*[@id='sense-{sense}']/dl[@class='details']/dd")
        assert shown == ["<volare>", "activité", "fly; soar", "porter 1 Remove"]
        assert senses(demo_copy, "porter")[target].references[0].number == "1a"

        [preview] = page.xpath("//*[@id='printed']/@data-load")
        [printed] = texts(web.page(preview), "//article/p[2]")
        assert printed.endswith("Étym. <volare> aspect activité en fly; soar ant. porter 1 draft")

        send(web, form("unrefer", sense=sense, target=target))
        send(web, form("sense", sense=sense), **{"field.aspect": []})
        edited = senses(demo_copy)[sense]
        assert (edited.references, edited.fields) == ([], {"origin": "<volare>"})

        gloss = web.page("/decide/gloss", lemma="oiseau", pos="noun", back="/noun/oiseau")
        page = send(web, gloss, supersense="animal", gloss="Bête à plumes.")
        assert texts(page, "//p[@class='gloss']") == ["Bête à plumes."]
        history = " ".join(texts(web.page("/history"), "//main"))
        assert f"Put sense № {sense} under № {head}" in history
