package random

import (
	"fmt"
	"reflect"
	"strings"
)

// place is a field that a kernel can reach.
type place struct {
	param  string // a field of Memory, or "" for the batch
	second bool   // reached through Lanes.Second
	path   string
	route  []int // field and element numbers; for the batch, the field's
	kind   kind
}

var recordParams = []string{"Mixed", "Odd", "Pairs", "Longs", "Words", "Copies"}

func elementOf(param string) reflect.Type {
	field, _ := reflect.TypeFor[Memory]().FieldByName(param)
	return field.Type.Elem()
}

// placesOf lists the integers in a parameter's element.
func placesOf(param string) []place {
	var places []place
	var walk func(t reflect.Type, path string, route []int)
	walk = func(t reflect.Type, path string, route []int) {
		route = route[:len(route):len(route)]
		switch t.Kind() {
		case reflect.Struct:
			for i := range t.NumField() {
				walk(t.Field(i).Type, path+"."+t.Field(i).Name, append(route, i))
			}
		case reflect.Array:
			for i := range t.Len() {
				walk(t.Elem(), fmt.Sprintf("%s[%d]", path, i), append(route, i))
			}
		default:
			places = append(places, place{param: param, path: strings.TrimPrefix(path, "."), route: route, kind: kind(t.Size() / 8)})
		}
	}
	walk(elementOf(param), "", nil)
	return places
}

func batchPlaces() []place {
	places := make([]place, BatchFields)
	for i := range places {
		places[i] = place{path: fmt.Sprint("field", i), route: []int{i}}
	}
	return places
}

// find returns the integer at p for one lane.
func (p place) find(m *Memory, scratch *[BatchFields]int32, indices *Lanes, lane int) reflect.Value {
	var v reflect.Value
	switch {
	case p.param == "":
		v = reflect.ValueOf(scratch).Elem()
	case p.param == "Uniforms":
		v = reflect.ValueOf(m.Uniforms).Elem()
	case p.second:
		v = reflect.ValueOf(m).Elem().FieldByName(p.param).Index(int(indices.Second[lane]))
	default:
		v = reflect.ValueOf(m).Elem().FieldByName(p.param).Index(int(indices.First[lane]))
	}
	for _, i := range p.route {
		if v.Kind() == reflect.Struct {
			v = v.Field(i)
		} else {
			v = v.Index(i)
		}
	}
	return v
}
