package random

import (
	"math/big"
	"reflect"
	"strings"

	"github.com/carom/carom/internal/kernelgen/lanes"
)

// Describe gives p to the generator. Its parameters are the batches, then the fields of Memory.
func (p Program) Describe(k *lanes.Kernel, batch *lanes.Batch) {
	type source struct {
		param  string
		second bool
	}
	sources := map[source]any{{}: k.Batch("batches", batch)}
	index := k.Lanes("lanes", reflect.TypeFor[Lanes]())
	for _, param := range recordParams {
		records := k.Records(strings.ToLower(param), elementOf(param))
		first := records.At(index, "First")
		sources[source{param, false}], sources[source{param, true}] = first, records.At(index, "Second")
		if p.prefetch {
			first.Prefetch()
		}
	}
	sources[source{param: "Uniforms"}] = k.Uniforms("uniforms", reflect.TypeFor[Uniforms]())
	values := make([]reflect.Value, len(p.steps))
	for i, s := range p.steps {
		var args []reflect.Value
		for _, a := range s.args {
			args = append(args, values[a])
		}
		switch {
		case s.operation != nil:
			method := reflect.ValueOf(s.operation.method)
			if s.operation.most > 0 {
				args = append(args, reflect.ValueOf(int(s.number)))
			} else if method.Type().NumIn() > len(args) {
				args = append(args, reflect.ValueOf(k))
			}
			values[i] = method.Call(args)[0]
		case s.place != nil:
			name := map[bool]string{false: "Load", true: "Store"}[s.stores] + map[kind]string{wide: "Wide"}[s.kind]
			method := reflect.ValueOf(sources[source{s.place.param, s.place.second}]).MethodByName(name)
			if results := method.Call(append([]reflect.Value{reflect.ValueOf(s.place.path)}, args...)); !s.stores {
				values[i] = results[0]
			}
		case s.kind == wide:
			values[i] = reflect.ValueOf(k.ConstWide(s.number))
		default:
			values[i] = reflect.ValueOf(k.Const(int32(s.number)))
		}
	}
}

// Interpret does what p means to the live lanes of m, and to scratch, which has an element for each lane.
func (p Program) Interpret(m *Memory, scratch [][BatchFields]int32) {
	values := make([]int64, len(p.steps))
	for batch := range m.Lanes {
		for lane := range int(m.Lanes[batch].Count) {
			find := func(s step) reflect.Value { return s.place.find(m, &scratch[8*batch+lane], &m.Lanes[batch], lane) }
			for i, s := range p.steps {
				switch {
				case s.operation != nil:
					args := [3]*big.Int{1: big.NewInt(s.number)}
					for j, a := range s.args {
						args[j] = big.NewInt(values[a])
					}
					values[i] = wrap(s.operation.meaning(args[0], args[1], args[2]), s.kind)
				case s.place != nil:
					values[i] = wrap(big.NewInt(find(s).Convert(reflect.TypeFor[int64]()).Int()), s.kind)
				default:
					values[i] = s.number
				}
			}
			for _, s := range p.steps {
				if s.stores {
					find(s).Set(reflect.ValueOf(values[s.args[0]]).Convert(find(s).Type()))
				}
			}
		}
	}
}
