package world

import (
	"cmp"
	"fmt"
	"iter"
	"reflect"
	"strings"

	"github.com/carom/carom/fixed"
)

// Fields yields the name and exact value of everything that Hash covers, for reports of how two worlds differ:
// "body 7 velocity.y", or "contact cache: pair 3 (bodies 2 and 7) slack". Causes come before their effects.
//
// A body's number is its ID shifted right by 32 bits. Its position, rotation and localSpin are those of its
// principal frame, at its centre of mass. The names may change with Revision.
func (w *World) Fields() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		// Reflection finds the tables and their fields, so that none can be left out.
		labels := w.rowLabels()
		for field, table := range reflect.ValueOf(&w.state).Elem().Fields() {
			if table.Kind() != reflect.Struct || !table.FieldByName("Rows").IsValid() || field.Name == "geometries" {
				continue
			}
			label := labels[field.Name]
			if label == nil {
				label = numbered(strings.TrimSuffix(field.Name, "s") + " %d ")
			}
			rows := table.FieldByName("Rows")
			for slot := range rows.Len() {
				if row := rows.Index(slot); !row.IsZero() && !describe(label(uint32(slot)), "", row, yield) {
					return
				}
			}
		}
	}
}

func numbered(format string) func(uint32) string {
	return func(slot uint32) string { return fmt.Sprintf(format, slot) }
}

// rowLabels says, for each table of state, how the names of a row's fields start.
func (w *World) rowLabels() map[string]func(slot uint32) string {
	owners := map[uint32]pair{} // of manifolds
	for _, p := range w.pairs.Rows {
		for slot := range w.manifoldsOf(&p) {
			owners[slot] = p
		}
	}
	cache := func(what string, slot uint32, p pair) string {
		return fmt.Sprintf("contact cache: %s %d (bodies %d and %d) ", what, slot, p.BodyA, p.BodyB)
	}
	shape := func(slot uint32) string { return fmt.Sprintf("body %d shape %d ", w.shapes.Rows[slot].Body, slot) }
	return map[string]func(uint32) string{
		"headers":    func(uint32) string { return "world " },
		"bodies":     numbered("body %d "),
		"motions":    numbered("body %d "),
		"loads":      numbered("body %d load."),
		"characters": numbered("body %d character."),
		"rollers":    func(slot uint32) string { return cache("manifold", slot, owners[slot]) + "roll." },
		"shapes":     shape,
		"joints":     numbered("joint %d "),
		"jointLinks": numbered("joint %d "),
		"strains":    numbered("joint %d strain."),
		"regions":    func(slot uint32) string { return "contact cache: " + shape(slot) + "region." },
		"pairs":      func(slot uint32) string { return cache("pair", slot, w.pairs.Rows[slot]) },
		"manifolds":  func(slot uint32) string { return cache("manifold", slot, owners[slot]) },
		"chains":     numbered("contact cache: manifold %d next"),
		"deferred":   numbered("contact cache: deferred event %d "),
	}
}

// describe yields the integers within v, and reports whether to go on.
func describe(label, path string, v reflect.Value, yield func(string, string) bool) bool {
	switch v.Kind() {
	case reflect.Struct:
		return describeStruct(label, path, v, yield)
	case reflect.Array:
		for i := range v.Len() {
			if !describe(label, fmt.Sprintf("%s[%d]", path, i), v.Index(i), yield) {
				return false
			}
		}
		return true
	default:
		return yield(label+path, exactText(v))
	}
}

func describeStruct(label, path string, v reflect.Value, yield func(string, string) bool) bool {
	var renamed map[string]string
	if v.Type() == reflect.TypeFor[motion]() {
		rates := v.FieldByName("Rates")
		if !describe(label, "velocity", rates.FieldByName("Linear"), yield) ||
			!describe(label, "localSpin", rates.FieldByName("Angular"), yield) {
			return false
		}
		renamed = map[string]string{"Rates": "_", "Centre": "position", "Flags": "motionFlags"}
	}
	if path != "" {
		path += "."
	}
	for field, value := range v.Fields() {
		name := cmp.Or(renamed[field.Name], strings.ToLower(field.Name[:1])+field.Name[1:])
		if name != "_" && !describe(label, path+name, value, yield) {
			return false
		}
	}
	return true
}

func exactText(v reflect.Value) string {
	switch v.Type() {
	case reflect.TypeFor[fixed.Q]():
		return fixed.Q(v.Int()).String()
	case reflect.TypeFor[fixed.Wide]():
		return fixed.Wide(v.Int()).String()
	case reflect.TypeFor[fixed.Unit]():
		return fixed.Unit(v.Int()).String()
	case reflect.TypeFor[flags]():
		return fmt.Sprintf("%#b", v.Uint())
	default:
		return fmt.Sprint(v)
	}
}
