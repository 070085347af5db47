package lanes_test

import (
	"fmt"
	"log"
	"os"
	"reflect"

	"github.com/carom/carom/internal/kernelgen/lanes"
	"github.com/carom/carom/internal/kernelgen/lanes/testdata/random"
)

func Example() {
	p := lanes.NewPackage("area")
	p.Kernel("multiply", "multiply sets A to the Q16.16 product of A and B.", func(k *lanes.Kernel) {
		index := k.Lanes("lanes", reflect.TypeFor[random.Lanes]())
		pair := k.Records("pairs", reflect.TypeFor[random.Pair]()).At(index, "First")
		pair.Store("A", pair.Load("A").Mul(pair.Load("B")).Round(16))
	})
	dir, err := os.MkdirTemp("", "area")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(p.Write(dir), os.RemoveAll(dir))
	// Output: <nil> <nil>
}
