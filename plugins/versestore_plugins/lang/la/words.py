"""What the grammars list: the words of closed classes, and the participles that do not follow from their verbs."""

_BONUS = "us a um i ae o am os as is orum arum"
_UNUS = "us a um i ae o am os as is orum arum ius"
_QUI = "qui quae quod cuius cui quoi quem quam quo qua quos quas quorum quarum quibus quis quid"

# Each with its tag and lemma, a stem and the endings that it takes. A hyphen is no ending.
_INFLECTED = [
    ("PRON", "ego", "", "ego egomet me mihi mi mecum memet"),
    ("PRON", "tu", "", "tu te tibi tecum tute tete"),
    ("PRON", "sui", "", "se sese sibi secum semet"),
    ("PRON", "nos", "no", "s bis biscum smet"),
    ("PRON", "vos", "vo", "s bis biscum smet"),
    ("PRON", "is", "", "is ea id eius ei eum eam eo eos eas eorum earum eis iis eae"),
    ("PRON", "qui", "", "qui quae quod cuius cui quoi quem quam quo qua quos quas quorum quarum quibus"),
    ("PRON", "quis", "qui", "s d"),
    ("PRON", "aliquis", "ali", _QUI),
    ("PRON", "quisquam", "", "quisquam quicquam quidquam quemquam cuiquam cuiusquam"),
    ("PRON", "nihil", "n", "il ihil"),
    ("PRON", "nemo", "nem", "o inem ini ine"),
    ("DET", "hic", "h", "ic aec oc unc anc ac uius uic i ae os as is orum arum isce"),
    ("DET", "ille", "ill", "e a ud i ae o um am os as is orum arum ius"),
    ("DET", "iste", "ist", "e a ud i ae o um am os as is orum arum ius"),
    ("DET", "ipse", "ips", "e a i ae o um am os as is orum arum ius"),
    ("DET", "idem", "", "idem eadem eundem eandem eodem eidem eiusdem eosdem easdem isdem iisdem eisdem eaedem"),
    ("DET", "alius", "ali", "us a ud i ae o um am os as is orum arum"),
    ("DET", "alter", "alter", f"- {_UNUS}"),
    ("PRON", "quivis", "", " ".join(f"{form}vis" for form in _QUI.split() if form != "quam")),
    ("DET", "quisquis", "", "quisquis quidquid quicquid"),
    ("DET", "uterque", "ut", "erque raque rumque rique roque ramque rosque rasque risque riusque raeque"),
    *(("DET", f"qui{end}", "", " ".join(form + end for form in _QUI.split())) for end in ("cumque", "dam", "libet")),
    ("DET", "quisque", "", "quisque quaeque quidque quemque cuique cuiusque"),
    *(("DET", f"{stem}us", stem, _UNUS) for stem in ("null", "ull", "tot")),
    *(("DET", f"{stem}us", stem, _BONUS) for stem in ("me", "tu", "su", "tant", "quant", "mult", "cunct", "pauc")),
    *(("DET", f"{stem}is", stem, "is e em i es ia ium ibus") for stem in ("omn", "tal", "qual")),
    *(("DET", f"{stem}er", stem, "er ra rum ri rae ro ram ros ras ris rorum rarum") for stem in ("nost", "vest")),
    ("DET", "solus", "sol", "us a um ae o am os as ius"),
    ("DET", "ceterus", "ceter", _BONUS),
    ("NUM", "unus", "un", _UNUS),
    ("NUM", "duo", "du", "o ae os as obus abus orum arum"),
    ("NUM", "tres", "tr", "es ia ibus ium"),
    ("AUX", "sum", "s", "um umus unt im is it imus itis int"),
    ("AUX", "sum", "es", "- t tis se sem ses set semus setis sent to"),
    ("AUX", "sum", "er", "am as at amus atis ant o is it imus itis unt"),
    (
        "AUX",
        "sum",
        "fu",
        "i isti it imus erunt ere eram eras erat erant ero eris erit erint isse issem isses isset issent",
    ),
    ("AUX", "sum", "fore", "- m s t nt"),
    ("NOUN", "vis", "vi", "- s m res ribus rium"),
    ("ADP", "ab", "a", "- bs"),
    ("ADP", "in", "in", "que"),
    ("ADP", "ex", "e", "-"),
    ("VERB", "inquam", "inqu", "am is it iunt"),
    ("VERB", "volo", "v", "is ult olo elim elit elis elint elle ellem elles ellet ellent"),
]
_UNINFLECTED = {
    "CCONJ": "et atque ac sed aut nec neque vel at ast seu sive neu neve que ve",
    "SCONJ": """ut uti si cum quam dum nisi ni quod ne donec quia ubi tamquam quamvis quamquam sin velut veluti quoniam
        sicut postquam antequam priusquam quasi quando ceu etsi quamdiu dummodo quominus""",
    "PART": "non ne o an quoque haud quidem enim quin nam num equidem nempe namque autem igitur ecce en nonne",
    "ADP": """ab ad coram ante apud circa circum contra cum de ex extra in inter intra ob per post prae praeter pro
        propter sine sub super supra trans ultra""",
    "ADV": """iam nunc semper hinc tamen sic etiam saepe tam magis huc tum tunc retro tandem cur adhuc hic nondum simul
        parum ubi diu unde ita mox nimium rursus vix bis ter olim illic numquam nunquam umquam unquam nimis satis bene
        male ergo inde deinde interea interim quondam procul frustra ultro usque undique denique itaque modo ibi illuc
        illinc quare demum praeterea forte nuper protinus tantum vero ante post circum super contra supra semel
        quotiens totiens ubique paene scilicet statim adeo ideo prius diu forsan forsitan fortasse
        utinam aliquando iterum
        usquam nusquam admodum subito fere dudum iamdudum quomodo quemadmodum paulisper parumper plerumque tantummodo
        funditus penitus praesertim sane porro clam palam cras heri hodie prope intus foras ideoque idcirco alioquin""",
    "NUM": "quattuor quinque sex septem octo novem decem viginti triginta centum mille",
    "DET": "tot quot totidem ambo",
    "INTJ": "heu eheu ah io vae heus",
}


def _closed_classes() -> dict[str, list[tuple[str, str]]]:
    found: dict[str, list[tuple[str, str]]] = {}
    for tag, lemma, stem, endings in _INFLECTED:
        for ending in endings.split():
            found.setdefault(stem + ending.strip("-"), []).append((tag, lemma))
    for tag, words in _UNINFLECTED.items():
        for word in words.split():
            found.setdefault(word, []).append((tag, word))
    return found


CLOSED_CLASSES = _closed_classes()
"""The tags and lemmata of each form."""


def _table(text: str) -> dict[str, str]:
    return dict(pair.split(":") for pair in text.split())


DEGREES = _table("""
    melior:bonus optimus:bonus peior:malus pessimus:malus maior:magnus maximus:magnus minor:parvus minimus:parvus
    minus:parvus proximus:propior plus:multus plurimus:multus supremus:superus potior:potis prior:prior propior:propior
    ulterior:ulterior deterior:deterior ocior:ocior vetustior:vetus vetus:vetus memor:memor immemor:immemor
    inops:inops dives:dives pauper:pauper par:par impar:impar praeceps:praeceps anceps:anceps sospes:sospes
    vigil:vigil
""")
"""Irregular degrees with their positives, and the adjectives whose forms do not show what they are."""

_STEMS = _table("""
    at:o it:io,eo,o ut:uo et:eo,esco t:o,io,eo s:do,deo ns:ndo,ndeo,ntio,neo rs:rdeo,rto,rgo,rro ss:to,tio,deo
    ct:co,go,cio,geo,ceo,ho,cto,guo,o nct:ngo,nguo,ncio pt:po,pio,bo mpt:mo x:cto,go,o act:ago,ingo,igo fact:facio
    fect:ficio iact:iacio iect:icio,iicio capt:capio cept:cipio rapt:rapio rept:ripio lect:lego,ligo,licio
    rect:rego,rigo,rgo spect:spicio fract:frango,fringo tact:tango,tingo pact:pango,pacisco vict:vinco vinct:vincio
    pict:pingo fict:fingo strict:stringo lict:linquo struct:struo coact:cogo tort:torqueo coct:coquo rupt:rumpo
    empt:emo,imo tempt:temno miss:mitto cess:cedo press:premo,primo gress:gredior pass:patior,pando pess:petior
    sess:sedeo,sideo foss:fodio sciss:scindo fiss:findo cuss:cutio iuss:iubeo fass:fateo fess:fiteo fus:fundo
    tus:tundo caes:caedo cas:cado,cido haes:haereo us:uto puls:pello cels:cello culs:cello vuls:vello vols:vello
    fals:fallo spers:spergo mens:metio ors:ordio curs:curro laps:labor posit:pono post:pono genit:gigno
    cognit:cognosco agnit:agnosco not:nosco nat:nasco irat:irasco sat:sero strat:sterno mot:moveo vot:voveo fot:foveo
    iut:iuvo caut:caveo laut:lavo solut:solvo volut:volvo secut:sequo locut:loquo cult:colo sult:sulo,silio
    sepult:sepelio ult:ulcisco fult:fulcio adult:adolesco gest:gero ust:uro haust:haurio quest:quero past:pasco
    tost:torreo text:texo mixt:misceo mist:misceo quaesit:quaero quisit:quiro trit:tero cret:cerno,cresco spret:sperno
    suet:suesco tent:tendo,teneo,tineo stat:sto,sisto dat:do oblit:oblivisco mortu:morio lat:fero ablat:aufero
    allat:affero adlat:affero collat:confero conlat:confero illat:infero inlat:infero elat:effero oblat:offero
    sublat:tollo dilat:differo nupt:nubo profect:proficisco sect:seco rat:reo
    mans:maneo ort:orior nact:nancisco tract:traho vect:veho vent:venio dit:do,dio obsit:obsero consit:consero
    part:pario fat:for ept:ipisco vex:veho
    plex:plecto flex:flecto ters:tergeo aus:audeo
""")
PARTICIPLES = {stem: verbs.split(",") for stem, verbs in _STEMS.items()}
"""How the stem of a perfect participle may end, with how its verb may then end. A deponent has an r more."""
