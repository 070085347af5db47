package hazards

import (
	"time"

	"github.com/carom/carom/fixed"
)

func step(speeds map[int]fixed.Q) (sum fixed.Q) {
	for _, speed := range speeds {
		sum += speed
	}
	go time.Now()
	return 1e3 + fixed.Q(sum.Float64())
}
