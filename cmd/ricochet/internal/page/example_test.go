package page_test

import (
	"context"
	"fmt"
	"strings"

	"github.com/carom/carom/cmd/ricochet/internal/page"
	"github.com/carom/carom/cmd/ricochet/internal/table"
)

// With no table or recording, the page opens on its menu.
func ExampleRun() {
	ctx, stop := context.WithCancel(context.Background())
	stop() // A program would wait for an interrupt.
	var address strings.Builder
	err := page.Run(ctx, page.Config{Options: table.Options{Folder: "data"}, NoBrowser: true, Address: &address})
	fmt.Println(strings.HasPrefix(address.String(), "page: http://127.0.0.1:"), err)
	// Output: true <nil>
}
