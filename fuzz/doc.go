// Package fuzz holds carom's whole-engine tests: properties over random worlds and calls, the comparison between
// architectures, golden hashes, the search for escapes, and checks of the source. It has no API.
package fuzz
