"""The closed classes of English words that the rules rely on."""


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Written with a full stop that does not end the sentence.
ABBREVIATIONS = word_set("""
    Mr Mrs Ms Messrs Mme Mlle Dr Drs Prof Rev Fr Hon Pres Gov Sen Rep Gen Col Maj Capt Lt Sgt Cpl Adm Brig
    Cmdr Pvt St Sts Ste Mt Mts Ft Pt Jr Sr Esq Inc Ltd Co Corp Bros Dept Univ Assn Ave Blvd Rd Ph.D Ph.Ds
    B.Sc M.Sc Jan Feb Apr Aug Sep Sept Oct Nov Dec Calif Fla Conn Mich Minn Tenn Vol Vols Fig Figs Op No Nos
    vs etc cf ca approx pp vol ed eds al viz fl sp spp ssp var subsp lit pl op ch tr esp incl
""")

# Capitalised, these open a sentence even after an abbreviation: "in the U.S. The next year".
SENTENCE_OPENERS = word_set("""
    A About According Additionally After Again All Along Also Although Among An And Another Any Around As At
    Based Because Before Between Both But By Consequently Currently Despite Due During Each Even Eventually
    Every Finally Following For From Further Furthermore Given Having He Hence Her Here His How However I If
    In Initially Instead It Its Later Like Many Meanwhile More Moreover Most Much My Nevertheless Not Now Of
    On Once One Only Other Others Our Over Prior Several She Similarly Since So Some Such That The Their Then
    There Therefore These They This Those Though Three Through Throughout Thus To Today Two Under Unlike Until
    Upon Using We What When Where Whether Which While Who Why With Within Without Yet You Your
""")

# Lower-case words that lie inside one name: "Rio de Janeiro".
PARTICLES = word_set("""
    de del della delle dei degli der den des di da das do dos du la las le les los el al van von zu ter ten
    bin ibn ben y e upon am im sur en &
""")
# Follow a comma within a name: "Washington, D.C.".
NAME_SUFFIXES = word_set("D.C. DC Jr. Jr Sr. Inc. Inc Ltd. Ltd LLC")
# No part of the full name that follows them.
HONORIFICS = word_set("""
    Mr. Mrs. Ms. Dr. Prof. Rev. Sen. Gov. Gen. Lt. Col. Capt. Mr Mrs Ms Dr Sir Dame Professor President
    Senator Governor Minister Chancellor Secretary Mayor Chairman CEO Director Congressman Representative
    Colonel Lieutenant Admiral Reverend Coach Justice Judge
""")
MONTHS = word_set("""
    January February March April May June July August September October November December
    Jan. Feb. Apr. Aug. Sep. Sept. Oct. Nov. Dec.
""")

# Adjectives that count, point or judge, and so do not say what kind of thing is meant.
UNCLASSIFYING = word_set("""
    many much other others several few various numerous multiple certain such same own only more most less
    least first second third fourth fifth sixth seventh eighth ninth tenth last next former latter previous
    following additional further particular specific different similar entire whole respective so-called
    aforementioned famous well-known notable prominent important typical actual possible likely enough
    countless remaining subsequent favorite favourite then very due able
""")
# Tagged as nouns, but they name nothing.
PRONOUNS = word_set("""
    i something anything nothing everything someone anyone everyone somebody anybody everybody nobody none
    one ones other others etc etc. e.g. i.e. al. today yesterday tomorrow
""")
# Have a capital, but only point to a number.
NUMBER_SIGNS = word_set("No. Nos. Vol. Vols. Fig. Figs. Op.")
# Forms in -ing that stand where a gerund would, without being one.
NOT_GERUNDS = word_set("""
    being having doing including following according regarding concerning using saying stating respectively
    going becoming remaining meaning depending involving containing excluding notwithstanding existing
""")
AUXILIARIES = word_set("am is are was were be been being has have do does 's 're 'm")
PREPOSITIONS = word_set("about against as at by for from in into of on over to under with within")
# Nouns that take their meaning from their sentence, so that alone they name no kind of thing.
SHELL_NOUNS = word_set("""
    thing item object entity example instance case kind type sort form variety variant version category class
    group set series collection family part component element unit member piece aspect feature characteristic
    property attribute quality factor variable parameter predictor determinant indicator marker measure
    measurement quantity value cause reason effect result outcome consequence finding change condition issue
    problem matter topic subject theme concept idea term word name title symbol area place location site point
    source resource means way method technique approach option alternative strategy practice process activity
    operation function event phenomenon system structure model style agent act body figure work product
    service program programme project application purpose use role data information study analysis evaluation
    assessment species people person man woman
""")
# Join two things, and leave it to other words to say how.
LIGHT_WORDS = (AUXILIARIES | PREPOSITIONS) | word_set("""
    had having did done become becomes became becoming make makes made making take takes took taken taking
    get got give gives gave given go goes went gone come comes came see sees saw seen say says said include
    includes included including remain remains remained one much part parts after before during since until
    between through than like via versus vs vs.
""")
