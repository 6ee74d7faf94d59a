package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strconv"
	"strings"
)

// A kernel turns the cells of one notebook into Go, as GoNB does: imports and declarations are remembered for later
// cells, and what follows a line "%%" is the cell's own main function.
type kernel struct {
	imports      map[string]string // the path, by the name
	declarations string
}

// These lines let GoNB find the checkout. The module that the cells are built in here does without them.
const (
	useCheckout = `!*rm -f go.work && go work init && go work use . "$GONB_DIR/.."`
	fixModule   = "%goworkfix"
)

// translate returns a cell as a package whose function Main runs it. The compiler's errors name the cell as place.
func (k *kernel) translate(place string, source text) (string, error) {
	var head, body strings.Builder
	part := &head
	fmt.Fprintf(part, "\n//line %s:1\n", place)
	for i, line := range source {
		switch line = strings.TrimRight(line, "\r\n"); {
		case line == "%%" && part == &head:
			part = &body
			fmt.Fprintf(part, "\n//line %s:%d\n", place, i+2)
		case line == useCheckout, line == fixModule:
			part.WriteString("\n")
		case strings.HasPrefix(line, "%"), strings.HasPrefix(line, "!"):
			return "", fmt.Errorf("%s:%d: only the kernel knows the command %q", place, i+1, line)
		default:
			part.WriteString(line + "\n")
		}
	}
	if err := k.remember(head.String()); err != nil {
		return "", err
	}
	code := k.declarations + "\nfunc Main() {" + body.String() + "}\n"
	imports, err := k.importsOf(code)
	return clause + imports + code, err
}

const clause = "package cell\n"

func (k *kernel) remember(code string) error {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "", clause+code, parser.ImportsOnly)
	if err != nil {
		return err
	}
	for _, spec := range file.Imports {
		imported, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
		name := path.Base(imported)
		if spec.Name != nil {
			name = spec.Name.Name
		}
		k.imports[name] = imported
	}
	// Blanking the imports keeps the rest on its lines.
	rest := []byte(clause + code)
	for _, declaration := range file.Decls {
		for i := files.Position(declaration.Pos()).Offset; i < files.Position(declaration.End()).Offset; i++ {
			if rest[i] != '\n' {
				rest[i] = ' '
			}
		}
	}
	k.declarations += string(rest[len(clause):])
	return nil
}

// importsOf returns those of the remembered imports that code uses. GoNB has goimports drop the others.
func (k *kernel) importsOf(code string) (string, error) {
	file, err := parser.ParseFile(token.NewFileSet(), "", clause+code, 0)
	if err != nil {
		return "", err
	}
	var lines []string
	for node := range ast.Preorder(file) {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			if name, ok := selector.X.(*ast.Ident); ok && k.imports[name.Name] != "" {
				lines = append(lines, fmt.Sprintf("import %s %q\n", name.Name, k.imports[name.Name]))
			}
		}
	}
	slices.Sort(lines)
	return strings.Join(slices.Compact(lines), ""), nil
}
