package level

import (
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/sim/testmap"
)

func room(width float64) *arena.Arena {
	return testmap.Room(testmap.Box(-width, -200, 0, width, 200, 200)).Solid(testmap.Box(50, 50, 0, 90, 90, 90)).Spawn(0, 0, 0).Arena()
}

// exported returns the export of an arena's level, once change has been made to that.
func exported(t testing.TB, a *arena.Arena, change func(*Level)) []byte {
	t.Helper()
	l, err := Compile(t.Context(), a)
	require.NoError(t, err)
	change(l)
	data, err := Export(a, l)
	require.NoError(t, err)
	return data
}

func TestAnImportedLevelIsTheCompiledOne(t *testing.T) {
	for _, name := range (arena.Library{}).Names() {
		a, err := arena.Library{}.Open(name)
		require.NoError(t, err)
		var want *Level
		data := exported(t, a, func(l *Level) { want = l })
		got, err := Import(a, data)
		require.NoError(t, err, name)
		assert.True(t, reflect.DeepEqual(want, got), name) // Equal would print megabytes
	}
}

func TestALevelThatCannotBeDrawnIsRefused(t *testing.T) {
	a := room(200)
	_, err := Import(a, exported(t, room(300), func(*Level) {}))
	require.ErrorIs(t, err, errOtherLevel)
	for name, change := range map[string]func(*Level){
		"no root":           func(l *Level) { l.Nodes = nil },
		"a loop":            func(l *Level) { l.Nodes[0].Children[0] = 0 },
		"a shared child":    func(l *Level) { l.Nodes[0].Children = [2]int32{1, 1} },
		"a missing child":   func(l *Level) { l.Nodes[0].Children[0] = int32(len(l.Nodes)) },
		"a missing face":    func(l *Level) { l.Nodes[0].First[2] = int32(len(l.Faces)) + 1 },
		"faces in disorder": func(l *Level) { l.Nodes[0].First[0] = int32(len(l.Faces)) },
	} {
		_, err := Import(a, exported(t, a, change))
		assert.ErrorIs(t, err, errMalformed, name)
	}
}

func FuzzImport(f *testing.F) {
	a := room(200)
	f.Add(exported(f, a, func(*Level) {}))
	f.Fuzz(func(t *testing.T, data []byte) {
		l, err := Import(a, data)
		if err != nil {
			return
		}
		visits := 0
		var walk func(at int32)
		walk = func(at int32) {
			if at == None {
				return
			}
			visits++
			require.LessOrEqual(t, visits, len(l.Nodes))
			if n := l.Nodes[at]; !n.Leaf {
				for _, face := range l.Faces[n.First[0]:n.First[2]] {
					require.GreaterOrEqual(t, min(len(face.Polygon), len(l.Surfaces[face.Surface].Polygon)), 3)
				}
				walk(n.Children[0])
				walk(n.Children[1])
			}
		}
		walk(0)
	})
}
