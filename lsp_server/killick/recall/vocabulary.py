"""What is known of words before any store is seen: which say little, and which say the same."""

from killick.evidence.claims.english import words
from killick.recall.terms import is_character, terms

_LONGEST_SAMPLE = 600

CHATTER = words("""
    actually ahead alright anything awesome bye carry continue cool done else everything explain
    fine going good great hello hey hi hmm know let look looks maybe mean meant morning much nah
    nice nope nothing ok okay perfect please proceed really right say see seem seems somebody
    someone something sorry sounds sure tell thank thanks thing things think today tomorrow tried
    try want well wrong yeah yep yes yesterday
""")
"""Left out of queries."""

FOREIGN_FUNCTION_WORDS = words("""
    aber auch auf aus bei bitte das dass dem den der des die du ein eine einem einen einer es für
    ich im ist kann kannst mit nach nicht noch nur oder sich sie sind über um und uns vom von warum
    wenn werden wie wir wird zu zum zur
    al como con cuando de del el en esta este esto hay la las lo los para pero por porque qué que se
    si sin su un una uno y ya
    au avec ce cette dans elle est et il je le les ne nous ou pas pour quand qui sur une vous
    ao com da dos em mais não na os quando um uma
    che di gli non per questo sono
    dat een het ik met niet op van voor wordt
""")
"""Of German, Spanish, French, Portuguese, Italian and Dutch. A few are English words too."""

_ROUTINE = words("""
    add app application branch break broken bug build bump call case change check clean code commit
    create data delete doc edit error fail failure feature file find fix function get give go happen
    help implement issue job keep left line list main make many merge method module more most move
    name need new next number old other own package part place problem project push put python read
    readme rebase refactor remove rename repo repository result return review run same section set
    show start step stop support switch take test time two type typo undo update use user value
    version way week work write
""")

_EVERYDAY = words("""
    able account action active actual after allow already answer area ask available away back bad
    base become begin best better big bit bottom bring button care cause choose clear close come
    common company complete content copy correct count current customer dark day decide different
    early easy end enough entry example exist expect fact fall far fast feel few field final follow
    form free front full future group half hand hard head high hold home hour idea image important
    include index information intend interest kind large late later lead learn leave level life
    light little live long lose lot low mark matter message mind minute miss mode moment month near
    night normal note offer often open page pay people person pick plan play point possible pre
    present pretty quick quite rather reach ready real reason remember report rest rule screen
    second seen send sense service short side simple site slow small sometimes soon state stay
    story style system table talk team text top treat turn understand until view wait walk watch
    whole word world year
""")

_SYNONYMS = [
    line.split()
    for line in """
    config configuration setting preference
    option flag switch
    argument arg parameter param
    env environment envvar
    directory folder dir
    exception error crash raise throw traceback
    exit quit terminate kill abort
    interrupt signal cancel ctrl
    login signin authenticate auth session
    password credential secret
    permission authorize forbidden
    database db sql
    sort order alphabetical
    date timestamp datetime
    timeout deadline hang
    retry attempt backoff
    expire lifetime ttl
    limit cap maximum max bound
    minimum min
    delete remove drop wipe erase
    start launch startup boot
    shutdown teardown close
    log logger logging
    colour color ansi
    terminal console tty
    url uri link
    address host ip
    listen bind port
    json payload serialize serialise
    parse decode deserialize
    encoding charset unicode
    validate invalid reject valid
    concurrent parallel thread
    async asynchronous coroutine await
    cache memoize
    template render
    route endpoint view
    hook callback handler listener
    default fallback
    empty blank
    missing absent unset
    lowercase uppercase
    glob wildcard
    prompt ask confirm
    compress gzip
    hash digest checksum
    warn warning deprecated
    """.strip().splitlines()
]


def is_english(text: str) -> bool:
    """Unless a good part of its words are another language's, or have foreign letters."""
    found = terms(text[:_LONGEST_SAMPLE])
    foreign = {each for each in found if each in FOREIGN_FUNCTION_WORDS or not each.isascii()}
    return len(foreign) < max(2, len(set(found)) / 6)


def is_routine(term: str) -> bool:
    """Whether any task might use the word."""
    return (
        term.isdigit()
        or (len(term) < 2 and not is_character(term))
        or not _ROUTINE.isdisjoint(_stems(term))
    )


def is_everyday(term: str) -> bool:
    """Whether the word is too common in English to name a subject by itself."""
    return is_character(term) or not _EVERYDAY.isdisjoint(_stems(term))


def synonyms(term: str) -> list[str]:
    """Other words that programmers use for the same thing."""
    stems = _stems(term)
    groups = (group for group in _SYNONYMS if not stems.isdisjoint(group))
    return [word for group in groups for word in group if word not in stems]


def _stems(term: str) -> set[str]:
    stems = {term.removesuffix(ending) for ending in ("", "s", "es", "d", "ed", "ing")}
    return stems | {term[:-3] + "e"} if term.endswith("ing") else stems
