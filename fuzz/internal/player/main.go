// Command player reads a JSON list of script jobs from standard input, and prints their reports.
// The tests build it for each architecture.
package main

import (
	"encoding/json"
	"log"
	"os"

	"github.com/carom/carom/fuzz/internal/script"
)

func main() {
	var jobs []script.Job
	if err := json.NewDecoder(os.Stdin).Decode(&jobs); err != nil {
		log.Fatal(err)
	}
	reports := make([]script.Report, len(jobs))
	for i := range jobs {
		var err error
		if reports[i], err = jobs[i].Do(); err != nil {
			log.Fatalf("job %d: %v", i, err)
		}
	}
	if err := json.NewEncoder(os.Stdout).Encode(reports); err != nil {
		log.Fatal(err)
	}
}
