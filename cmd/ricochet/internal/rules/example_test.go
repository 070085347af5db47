package rules_test

import (
	"fmt"

	"github.com/carom/carom/cmd/ricochet/internal/rules"
	"github.com/carom/carom/fixed"
)

func ExampleAim() {
	for _, power := range []int{14, 30} {
		aim := rules.Aim{Power: fixed.Int(power)}
		fmt.Printf("power %d shows %d banks, and does %d damage with them\n", power, aim.BanksShown(), aim.Damage(int32(aim.BanksShown())))
	}
	// Output:
	// power 14 shows 4 banks, and does 51 damage with them
	// power 30 shows 1 banks, and does 38 damage with them
}
