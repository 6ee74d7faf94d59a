package domain

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/goapher/goapher/internal/text/printable"
)

// A script is a shell line that may hold several commands.
type script struct {
	subject string // such as `action "publish": run`
	line    int
	text    string
}

// longestScript is the most that Linux passes as one argument. It also bounds the depth of the parser's recursion.
const longestScript = 128 << 10

func mayHoldSeveral(line string) bool {
	return len(line) <= longestScript && strings.ContainsAny(strings.TrimSpace(line), ";\n")
}

// scriptWarnings finds the scripts that can exit 0 after one of their commands has failed.
func (dom *Domain) scriptWarnings() []*Error {
	if dom.shared.shell != nil {
		return nil
	}
	var warnings []*Error
	for _, s := range dom.scripts {
		if command, found := ignoredCommand(s.text); found {
			warnings = append(warnings, dom.warnf(s.line,
				"%s: the script goes on if `%s` fails; start it with set -e, or give the file a shell", s.subject, command))
		}
	}
	return warnings
}

// ignoredCommand returns the first command whose failure a script would not notice. A script that cannot be parsed has
// none: its shell will say what is wrong.
func ignoredCommand(text string) (command string, found bool) {
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		return "", false
	}
	var first *syntax.Stmt
	guardedFrom := uint(len(text))
	syntax.Walk(file, func(node syntax.Node) bool {
		if call, ok := node.(*syntax.CallExpr); ok && setsErrexit(call) {
			guardedFrom = min(guardedFrom, call.Pos().Offset())
		}
		list := statementsOf(node)
		for i := 0; i+1 < len(list); i++ {
			if ignored(list[i], list[i+1:]) && (first == nil || first.Pos().After(list[i].Pos())) {
				first = list[i]
			}
		}
		return true
	})
	if first == nil || first.Pos().Offset() >= guardedFrom {
		return "", false
	}
	command, _, _ = strings.Cut(text[first.Pos().Offset():min(first.End().Offset(), uint(len(text)))], "\n")
	return printable.Truncate(strings.TrimRight(command, "; "), 40), true
}

// statementsOf returns the commands that a node runs one after another.
func statementsOf(node syntax.Node) []*syntax.Stmt {
	switch n := node.(type) {
	case *syntax.File:
		return n.Stmts
	case *syntax.Block:
		return n.Stmts
	case *syntax.Subshell:
		return n.Stmts
	case *syntax.IfClause:
		return n.Then
	case *syntax.ForClause:
		return n.Do
	case *syntax.WhileClause:
		return n.Do
	case *syntax.CaseItem:
		return n.Stmts
	}
	return nil
}

// ignored reports whether a statement can fail without the rest of its list knowing, or failing anyway.
func ignored(s *syntax.Stmt, rest []*syntax.Stmt) bool {
	return canFail(s) && !readsStatus(rest[0]) && !isFailingExit(rest[len(rest)-1])
}

// canFail is false for what has no failure to speak of, and for what deals with its own.
func canFail(s *syntax.Stmt) bool {
	switch {
	case s.Background, s.Negated:
		return false
	case slices.ContainsFunc(s.Redirs, opensFile):
		return true
	}
	switch c := s.Cmd.(type) {
	case *syntax.CallExpr:
		harmless := []string{"echo", "printf", "sleep", "true", ":", "set", "trap", "umask", "unset", "exit", "return", "break", "continue"}
		return len(c.Args) > 0 && !slices.Contains(harmless, c.Args[0].Lit()) || contains(c, isSubstitution)
	case *syntax.DeclClause:
		return contains(c, isSubstitution)
	case *syntax.BinaryCmd:
		// The left of && and || is a test, and set -e passes over it too.
		return canFail(c.Y)
	case *syntax.FuncDecl:
		return false
	case *syntax.IfClause:
		for ; c != nil; c = c.Else {
			if slices.ContainsFunc(c.Then, canFail) {
				return true
			}
		}
		return false
	case *syntax.CaseClause:
		return slices.ContainsFunc(c.Items, func(item *syntax.CaseItem) bool { return slices.ContainsFunc(item.Stmts, canFail) })
	case *syntax.Block, *syntax.Subshell, *syntax.ForClause, *syntax.WhileClause:
		return endsInFallible(statementsOf(c))
	}
	return true
}

func endsInFallible(list []*syntax.Stmt) bool { return len(list) > 0 && canFail(list[len(list)-1]) }

func opensFile(r *syntax.Redirect) bool {
	return (r.Op == syntax.RdrOut || r.Op == syntax.AppOut || r.Op == syntax.RdrIn) && r.Word.Lit() != "/dev/null"
}

func isSubstitution(node syntax.Node) bool {
	_, ok := node.(*syntax.CmdSubst)
	return ok
}

func readsStatus(s *syntax.Stmt) bool {
	return contains(s, func(node syntax.Node) bool {
		p, ok := node.(*syntax.ParamExp)
		return ok && p.Param != nil && p.Param.Value == "?"
	})
}

func isFailingExit(s *syntax.Stmt) bool {
	call, ok := s.Cmd.(*syntax.CallExpr)
	return ok && len(call.Args) == 2 && call.Args[0].Lit() == "exit" && call.Args[1].Lit() != "" && call.Args[1].Lit() != "0"
}

func setsErrexit(call *syntax.CallExpr) bool {
	if len(call.Args) == 0 || call.Args[0].Lit() != "set" {
		return false
	}
	for i := 1; i < len(call.Args); i++ {
		if arg := call.Args[i].Lit(); isShortOption(arg, 'e') || arg == "errexit" && isShortOption(call.Args[i-1].Lit(), 'o') {
			return true
		}
	}
	return false
}

func contains(root syntax.Node, match func(syntax.Node) bool) (found bool) {
	syntax.Walk(root, func(node syntax.Node) bool {
		found = found || node != nil && match(node)
		return !found
	})
	return found
}
