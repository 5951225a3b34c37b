// Fails in the way that its argument names.
package main

import (
	"fmt"
	"log"
	"os"
	"time"

	"github.com/gin-gonic/gin"
	"github.com/golang-jwt/jwt/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/robfig/cron/v3"
	"github.com/spf13/cobra"
)

var key = []byte("key")

var failures = map[string]func() error{
	"route-added-twice":     func() error { return routes("/orders", "/orders") },
	"wildcard-without-name": func() error { return routes("/orders/:") },
	"unknown-server-mode":   func() error { gin.SetMode("production"); return nil },
	"token-expired":         func() error { return verify(token(-time.Hour), key) },
	"token-cut-short":       func() error { return verify("abc.def", key) },
	"key-of-wrong-type":     func() error { return verify(token(time.Hour), "key") },
	"pool-size-zero":        func() error { return database("host=db pool_max_conns=0") },
	"unknown-ssl-mode":      func() error { return database("host=db sslmode=on") },
	"unknown-query-mode":    func() error { return database("host=db default_query_exec_mode=fast") },
	"schedule-with-seconds": func() error { return schedule("0 0 3 * * *") },
	"hour-out-of-range":     func() error { return schedule("0 25 * * *") },
	"range-reversed":        func() error { return schedule("0 17-9 * * *") },
	"argument-missing":      func() error { return command("--region=eu") },
	"required-flag-missing": func() error { return command("17") },
	"unknown-flag":          func() error { return command("--zone=eu", "17") },
}

func main() {
	log.Print("shop: starting")
	if err := failures[os.Args[1]](); err != nil {
		log.Fatalf("cannot start the shop: %v", err)
	}
}

func routes(paths ...string) error {
	gin.SetMode(gin.ReleaseMode)
	router := gin.New()
	for _, path := range paths {
		router.GET(path, func(*gin.Context) {})
	}
	return nil
}

func token(life time.Duration) string {
	claims := jwt.MapClaims{"exp": time.Now().Add(life).Unix()}
	text, _ := jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString(key)
	return text
}

func verify(text string, secret any) error {
	if _, err := jwt.Parse(text, func(*jwt.Token) (any, error) { return secret, nil }); err != nil {
		return fmt.Errorf("checking the service token: %w", err)
	}
	return nil
}

func database(address string) error {
	if _, err := pgxpool.ParseConfig(address); err != nil {
		return fmt.Errorf("opening the orders database: %w", err)
	}
	return nil
}

func schedule(spec string) error {
	if _, err := cron.New().AddFunc(spec, func() {}); err != nil {
		return fmt.Errorf("scheduling the nightly report: %w", err)
	}
	return nil
}

func command(args ...string) error {
	refund := &cobra.Command{Use: "refund", Args: cobra.ExactArgs(1), SilenceErrors: true}
	refund.Run = func(*cobra.Command, []string) {}
	refund.Flags().String("region", "", "where the order was placed")
	_ = refund.MarkFlagRequired("region")
	refund.SetArgs(args)
	return refund.Execute()
}
