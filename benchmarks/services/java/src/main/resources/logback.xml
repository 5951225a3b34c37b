<configuration packagingData="true">
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder><pattern>%d %-5level [%thread] %logger{36} - %msg%n%xEx</pattern></encoder>
  </appender>
  <logger name="shop" level="INFO"/>
  <root level="WARN"><appender-ref ref="console"/></root>
</configuration>
