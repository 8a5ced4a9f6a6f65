"""SQL and Dockerfiles as people write them, and the nodes that stand in for tree-sitter's."""

import pytest
from tests.code.samples import fixture, lines, written

from killick.code.languages.twigs import Twig, reshaped


def outline(path, text):
    source = written(path, text)
    assert source.errors == []
    return {name: lines(symbol) for name, symbol in source.symbols.items()}


def test_a_postgres_dump():
    dump = r"""
        \connect shop
        CREATE TABLE public.notes (
            key varchar(80) DEFAULT '\',
            CONSTRAINT one UNIQUE (key)
        );
        -- Data
        COPY public.notes (key) FROM stdin;
        it's (open
        \.
        ALTER TABLE ONLY public.notes ADD CONSTRAINT pk PRIMARY KEY (key);
        CREATE INDEX ON notes (key);
        CREATE FUNCTION f() RETURNS int LANGUAGE plpython3u AS $x$
        return 1 # it's
        $x$;
        CREATE POLICY "Own notes" ON notes FOR SELECT USING (true);
        """
    assert outline("a.sql", dump) == {
        "notes": [(2, 5), (10, 10), (11, 11)],
        "notes.key": [(3, 3)],
        "f": [(12, 14)],
        '"Own notes"': [(15, 15)],
    }


def test_a_mysql_script():
    script = r"""
        # It's a comment.
        CREATE TABLE `notes` (
          `text` TEXT COMMENT 'it\'s', # it's another
          KEY by_text (`text`)
        );
        INSERT INTO notes VALUES ('a; CREATE TABLE no (a int)');
        DELIMITER $$
        CREATE DEFINER=`a`@`b` PROCEDURE tidy()
        BEGIN
          CREATE TEMPORARY TABLE kept (a int);
          DELETE FROM notes;
        END$$
        DELIMITER ;
        CREATE VIEW recent AS (SELECT text, 1 FROM notes);
        """
    assert outline("a.sql", script) == {
        "notes": [(2, 5)],
        "notes.text": [(3, 3)],
        "tidy": [(8, 12)],
        "recent": [(14, 14)],
    }


def test_sql_server_batches_need_no_semicolons():
    script = """
        CREATE TABLE [dbo].[Notes] ([Id] int)
        CREATE INDEX ById ON Notes (Id)
        GO
        CREATE PROC Tidy @Days int = 7 AS
        DELETE FROM Notes;
        SELECT 1;
        GO
        """
    assert outline("a.sql", script) == {
        "Notes": [(1, 1)],
        "Notes.Id": [(1, 1)],
        "ById": [(2, 2)],
        "Tidy": [(4, 6)],
    }


def test_a_body_without_quotes_ends_with_its_blocks():
    script = """
        CREATE TRIGGER touched AFTER UPDATE ON notes BEGIN
          UPDATE notes SET a = CASE WHEN b THEN 1 END;
          DELETE FROM drafts;
        END;
        CREATE PROCEDURE tidy IS n int;
        BEGIN
          IF n > 0 THEN DELETE FROM notes; END IF;
          COMMIT;
        END;
        DELETE FROM notes;
        """
    assert outline("a.sql", script) == {"touched": [(1, 4)], "tidy": [(5, 9)]}


@pytest.mark.parametrize("half", ["(a int", "(a text DEFAULT 'b)", "a int)", "AS $$ a"])
def test_half_typed_sql_is_an_error_that_ends_with_its_statement(half):
    source = written("a.sql", f"CREATE TABLE one {half};\nCREATE TABLE two (b int);")
    assert source.errors
    assert not source.symbols["two"].has_errors


def test_a_dockerfile_for_windows():
    text = r"""
        # escape=`
        from base
        WORKDIR C:\app\
        RUN a `
            b
        FROM --platform=windows base as Serve
        """
    assert outline("Dockerfile", text) == {
        "0": [(2, 5)],
        "0.FROM": [(2, 2)],
        "0.WORKDIR": [(3, 3)],
        "0.RUN": [(4, 5)],
        "Serve": [(6, 6)],
        "Serve.FROM": [(6, 6)],
    }


def test_a_twig_answers_as_the_node_that_it_copies():
    source = fixture("cart.py")
    tree = source.syntax.tree
    copy = reshaped(tree, source.text.data, lambda twig: twig, {"comment"})
    shared = {name for name in dir(Twig) if name[0] != "_" and hasattr(tree.root_node, name)}

    def plain(value):
        if isinstance(value, list):
            return list(map(plain, value))
        return (value.type, value.byte_range) if hasattr(value, "byte_range") else value

    for node, twig in (pairs := [(tree.root_node, copy.root_node)]):
        pairs += zip(node.children, twig.children, strict=True)
        for name in shared - {"id", "kind_id"}:
            if not callable(expected := getattr(node, name)):
                assert plain(getattr(twig, name)) == plain(expected), name
        for finder in ("descendant_for_byte_range", "named_descendant_for_byte_range"):
            found = (getattr(each.root_node, finder)(*node.byte_range) for each in (tree, copy))
            assert len(set(map(plain, found))) == 1
