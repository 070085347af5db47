package ir

import (
	"reflect"
	"regexp"
	"strconv"
)

var (
	wholePath = regexp.MustCompile(`^\pL\w*(\.\pL\w*|\[(0|[1-9]\d*)\])*$`)
	pathStep  = regexp.MustCompile(`\w+`)
)

// FindField resolves a path such as "Points[2].Anchor.X" in a struct type.
func FindField(root reflect.Type, path string) Field {
	if !wholePath.MatchString(path) {
		Fail("%q is not a field path", path)
	}
	field := Field{Path: path, Type: root}
	for _, step := range pathStep.FindAllString(path, -1) {
		if i, err := strconv.Atoi(step); err == nil {
			if field.Type.Kind() != reflect.Array || i >= field.Type.Len() {
				Fail("%v.%s: %v has no element %d", root, path, field.Type, i)
			}
			field.Type = field.Type.Elem()
			field.Offset += i * int(field.Type.Size())
			continue
		}
		if field.Type.Kind() != reflect.Struct {
			Fail("%v.%s: %v is not a struct", root, path, field.Type)
		}
		member, found := field.Type.FieldByName(step)
		if !found || !member.IsExported() || len(member.Index) != 1 {
			Fail("%v.%s: %v declares no exported field %s", root, path, field.Type, step)
		}
		field.Type = member.Type
		field.Offset += int(member.Offset)
	}
	return field
}
