package fuzz

import (
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carom/carom/world"
)

// layers are the top folders. A package imports only from its own and those before it.
var layers = []string{"fixed", "geom", "body", "collide", "internal", "world", "loop", "replay", "game", "lockstep", "view", "cmd", "examples", "fuzz"}

// list returns the words that `go list` prints with a template, for each package.
func list(t *testing.T, template string, args ...string) (rows [][]string) {
	t.Helper()
	if testing.Short() {
		t.Skip("the source is the same in every run")
	}
	for line := range strings.Lines(string(output(t, goTool(t, append([]string{"list", "-f", template}, args...)...)))) {
		rows = append(rows, strings.Split(strings.TrimSpace(line), "\t"))
	}
	return rows
}

func TestImportsFollowTheLayers(t *testing.T) {
	layer := func(path string) int {
		top, _, _ := strings.Cut(strings.TrimPrefix(path, module+"/"), "/")
		return slices.Index(layers, top)
	}
	for _, row := range list(t, `{{.ImportPath}}{{range .Imports}}{{"\t"}}{{.}}{{end}}`, module+"/...") {
		if row[0] == module {
			continue
		}
		require.NotEqual(t, -1, layer(row[0]), "%s is in no layer", row[0])
		for _, imported := range row[1:] {
			if strings.HasPrefix(imported, module+"/") {
				assert.LessOrEqual(t, layer(imported), layer(row[0]), "%s imports %s", row[0], imported)
			}
		}
	}
}

func TestWorldPullsInLittle(t *testing.T) {
	allowed := []string{"", module, "github.com/shopspring/decimal", "github.com/zeebo/xxh3", "github.com/klauspost/cpuid/v2", "golang.org/x/sys"}
	for _, row := range list(t, `{{with .Module}}{{.Path}}{{end}}:{{.ImportPath}}`, "-deps", module+"/world") {
		from, path, _ := strings.Cut(row[0], ":")
		assert.Contains(t, allowed, from, "world imports %s", path)
		assert.NotContains(t, []string{"net", "net/http", "crypto/tls", "syscall/js", "os/exec"}, path)
	}
}

// checker reads packages with their types.
type checker struct {
	files   *token.FileSet
	imports types.Importer
}

func newChecker(t *testing.T, root string) checker {
	t.Helper()
	exports, files := map[string]string{}, token.NewFileSet()
	for _, row := range list(t, `{{.ImportPath}}{{"\t"}}{{.Export}}`, "-export", "-deps", root) {
		exports[row[0]] = row[len(row)-1]
	}
	return checker{files, importer.ForCompiler(files, "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })}
}

// hazards lists the places where a package could depend on the machine or the moment.
func (c checker) hazards(t *testing.T, paths ...string) (found []string) {
	t.Helper()
	var files []*ast.File
	for _, path := range paths {
		file, err := parser.ParseFile(c.files, path, nil, 0)
		require.NoError(t, err)
		files = append(files, file)
	}
	info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Uses: map[*ast.Ident]types.Object{}}
	_, err := (&types.Config{Importer: c.imports}).Check("checked", c.files, files, info)
	require.NoError(t, err)
	for _, file := range files {
		ast.Inspect(file, func(node ast.Node) bool {
			if f, ok := node.(*ast.FuncDecl); ok && f.Recv != nil && f.Name.Name == "Float64" {
				return false // for display; a call of one is still a float
			}
			what := hazard(info, node)
			if what != "" {
				found = append(found, fmt.Sprintf("%v: %s", c.files.Position(node.Pos()), what))
			}
			return what == ""
		})
	}
	return found
}

func hazard(info *types.Info, node ast.Node) string {
	switch node := node.(type) {
	case *ast.GoStmt, *ast.SelectStmt:
		return "scheduling"
	case *ast.ImportSpec:
		if path := strings.Trim(node.Path.Value, `"`); slices.Contains([]string{"time", "maps", "math/rand", "math/rand/v2", "crypto/rand", "hash/maphash"}, path) {
			return "import of " + path
		}
	case *ast.RangeStmt:
		if _, ok := info.TypeOf(node.X).Underlying().(*types.Map); ok {
			return "map order"
		}
	case ast.Expr:
		// The compiler works out untyped constants exactly.
		if kind := info.Types[node].Type; kind != nil {
			if basic, ok := kind.Underlying().(*types.Basic); ok && basic.Info()&(types.IsFloat|types.IsComplex) != 0 && basic.Info()&types.IsUntyped == 0 {
				return "float"
			}
		}
	}
	return ""
}

func TestSimulationHasNoHazards(t *testing.T) {
	const root = module + "/world/scene"
	c, checked := newChecker(t, root), 0
	for _, tags := range []string{"", "purego,caromcheck"} {
		for _, row := range list(t, `{{.ImportPath}}{{"\t"}}{{.Dir}}{{range .GoFiles}}{{"\t"}}{{.}}{{end}}`, "-tags", tags, "-deps", root) {
			if strings.HasPrefix(row[0], module) {
				for i := range row[2:] {
					row[2+i] = filepath.Join(row[1], row[2+i])
				}
				assert.Empty(t, c.hazards(t, row[2:]...))
				checked++
			}
		}
	}
	require.Greater(t, checked, 12)
}

func TestHazardsAreFound(t *testing.T) {
	const path = "testdata/hazards.go"
	require.Equal(t, []string{
		path + ":4:2: import of time", path + ":10:2: map order", path + ":13:2: scheduling", path + ":14:23: float",
	}, newChecker(t, module+"/world").hazards(t, path))
}

// A method that scripts never call would escape every property.
func TestScriptsCallEveryMethod(t *testing.T) {
	called := []string{
		"Save", "Restore", "Kernel", "SetKernel", // the properties call these themselves
		"Placement", "Restores", // these are for display, and differ between peers
	}
	paths, err := filepath.Glob("internal/script/*.go")
	require.NoError(t, err)
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		require.NoError(t, err)
		for node := range ast.Preorder(file) {
			if selector, ok := node.(*ast.SelectorExpr); ok && types.ExprString(selector.X) == "w" {
				called = append(called, selector.Sel.Name)
			}
		}
	}
	for method := range reflect.TypeFor[*world.World]().Methods() {
		assert.True(t, slices.Contains(called, method.Name), "fuzz/internal/script never calls World.%s", method.Name)
	}
}
