// Package testlan builds machines and cables out of Linux network namespaces,
// so that a test can broadcast, lose routes and meet firewalls without touching
// a real network. Where that cannot be done the test is skipped, or fails if CI=true.
package testlan
