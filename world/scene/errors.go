package scene

import (
	"errors"
	"fmt"
	"strings"
)

// placeError says where in a scene its cause lies.
type placeError struct {
	path  string // as .bodies[3].shapes[0]
	name  string // of the body, if it has one
	cause error
}

func (e *placeError) Error() string {
	place := strings.TrimPrefix(e.path, ".")
	if e.name != "" {
		place += fmt.Sprintf(" (body %.*q)", MaxNameBytes, e.name)
	}
	if place == "" {
		return e.cause.Error()
	}
	return place + ": " + e.cause.Error()
}

func (e *placeError) Unwrap() error { return e.cause }

func placed(err error) *placeError {
	if place, ok := errors.AsType[*placeError](err); ok {
		return place
	}
	return &placeError{cause: err}
}

// inside puts one more step before the path of an error, if there is one.
func inside(step string, err error) error {
	if err == nil {
		return nil
	}
	place := placed(err)
	place.path = step + place.path
	return place
}

// about names the body that an error concerns.
func about(name string, err error) error {
	place := placed(err)
	place.name = name
	return place
}
