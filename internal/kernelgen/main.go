// Command kernelgen describes the solver's hot loops, and writes them out for every back end.
package main

import (
	"flag"
	"log"

	"github.com/carom/carom/internal/kernelgen/lanes"
)

func main() {
	dir := flag.String("dir", "../solver", "the folder to write")
	flag.Parse()
	p := lanes.NewPackage("solver")
	describeContacts(p, 1)
	describeContacts(p, 4)
	describePivots(p)
	describeBlocks(p)
	describeMoves(p)
	if err := p.Write(*dir); err != nil {
		log.Fatal(err)
	}
}
