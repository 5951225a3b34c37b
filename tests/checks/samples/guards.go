// Invented guards. Each function takes two integers and a string, so a test can call it.
package main

import (
	"errors"
	"fmt"
	"math"
	"strings"
)

const page = 1 << 2

func Division(a, b int32, s string) error {
	if b == 0 {
		return nil
	}
	if q := a / b; q == -1 {
		return fmt.Errorf("quotient of %d is minus one", a)
	}
	if a%b < 0 {
		return fmt.Errorf("negative remainder %d", a%b)
	}
	return nil
}

func Overflow(a, b int32, s string) error {
	if a > 0 && b > 0 && a+b < 0 {
		return errors.New("the sum wrapped")
	} else if int64(a)*int64(b) > math.MaxInt32 {
		return errors.New("the product is large")
	}
	if b >= 0 && b < 32 && uint8(a) == 1<<b {
		return errors.New("a single bit")
	}
	if uint8(a)-1 > 200 || a&^page == 3 {
		return errors.New("a large byte")
	}
	return nil
}

func Fractions(a, b int32, s string) error {
	share := float64(a) / float64(b)
	if math.IsNaN(share) || share > 1e9 {
		return errors.New("no finite share")
	}
	return nil
}

func Text(a, b int32, s string) error {
	switch {
	case s == "":
		return errors.New("the name is empty")
	case len(s) == 4 && s[0] > 'z':
		return fmt.Errorf("%s has four bytes", s)
	case !strings.HasPrefix(strings.ToLower(s), "f"):
		return errors.New("no such mode")
	}
	return nil
}

func Choice(a, b int32, s string) error {
	switch a {
	case 1, 2:
		return nil
	case 3:
		return errors.New("three is refused")
	}
	return fmt.Errorf("no case for %d", a)
}
