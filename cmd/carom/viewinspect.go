package main

import (
	"fmt"

	"github.com/carom/carom/body"
	"github.com/carom/carom/world"
)

// mostContacts is how many points the overlay shows.
const mostContacts = 5000

// inspection describes a body. Each row is a label and its values, which are exact.
type inspection struct {
	Name  string     `json:"name"`
	State string     `json:"state"`
	Rows  [][]string `json:"rows"`
}

func (in *inspection) add(label string, values ...any) {
	row := []string{label}
	for _, value := range values {
		row = append(row, fmt.Sprint(value))
	}
	in.Rows = append(in.Rows, row)
}

func describeBody(name string, def *body.Def, asleep bool) *inspection {
	in := &inspection{Name: name, State: def.Kind.String()}
	if def.Bullet {
		in.State = "bullet"
	}
	if asleep && def.Kind == body.Dynamic {
		in.State += ", asleep"
	}
	in.add("Position", def.Position.X, def.Position.Y, def.Position.Z)
	in.add("Rotation", def.Rotation.X.Q(), def.Rotation.Y.Q(), def.Rotation.Z.Q(), def.Rotation.W.Q())
	in.add("Velocity", def.Velocity.X, def.Velocity.Y, def.Velocity.Z)
	if def.UserData != 0 {
		in.add("User data", def.UserData)
	}
	return in
}

// contactList has x, y and z of a point and then of its normal, for each point.
type contactList struct {
	Points [][6]float32 `json:"points"`
	Note   string       `json:"note"`
}

func listContacts(r reel) (list contactList) {
	w, err := r.contacts()
	if err != nil {
		return contactList{Note: fmt.Sprintf("No contacts can be found: %v", err)}
	}
	var contacts []world.Contact
	for id := range w.Bodies() {
		contacts, _ = w.Contacts(id, contacts[:0]) // It was just listed.
		for _, c := range contacts {
			if c.Other.Body < id {
				continue // listed from the other side
			}
			for _, p := range c.Points[:c.Count] {
				if len(list.Points) == mostContacts {
					list.Note = fmt.Sprintf("Only the first %d contact points are shown.", mostContacts)
					return list
				}
				list.Points = append(list.Points, [6]float32{
					float32(p.X.Float64()), float32(p.Y.Float64()), float32(p.Z.Float64()),
					float32(c.Normal.X.Float64()), float32(c.Normal.Y.Float64()), float32(c.Normal.Z.Float64()),
				})
			}
		}
	}
	return list
}
