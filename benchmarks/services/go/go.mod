module shop.example/go-shop

go 1.22

require (
	github.com/gin-gonic/gin v1.10.0
	github.com/golang-jwt/jwt/v5 v5.2.1
	github.com/jackc/pgx/v5 v5.7.1
	github.com/robfig/cron/v3 v3.0.1
	github.com/spf13/cobra v1.8.1
)
