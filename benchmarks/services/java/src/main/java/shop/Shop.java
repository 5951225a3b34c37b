package shop;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.ImmutableMap;
import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnels;
import com.google.common.net.HostAndPort;
import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.MediaType;
import org.springframework.web.util.UriComponentsBuilder;

/** Fails in the way that its argument names. Some failures are logged, and the rest are uncaught. */
public class Shop {
  private static final Logger log = LoggerFactory.getLogger(Shop.class);

  public record Order(int id) {}

  public static class Cart {}

  public static void main(String[] args) throws Exception {
    log.info("starting");
    try {
      fail(args[0]);
    } catch (Exception error) {
      if (args[0].length() % 2 == 0) throw error;
      log.error("Could not start the shop", error);
    }
  }

  static void fail(String way) throws Exception {
    var json = new ObjectMapper();
    var pool = new HikariConfig();
    switch (way) {
      case "filter-error-rate" -> BloomFilter.create(Funnels.integerFunnel(), 1000, 1.5);
      case "duplicate-map-key" -> ImmutableMap.of("eu", 1, "eu", 2);
      case "port-out-of-range" -> HostAndPort.fromParts("db", 70000);
      case "unknown-json-field" -> json.readValue("{\"id\": 1, \"coupon\": 2}", Order.class);
      case "empty-json-body" -> json.readValue("", Order.class);
      case "bean-without-getters" -> json.writeValueAsString(new Cart());
      case "pool-size-zero" -> pool.setMaximumPoolSize(0);
      case "pool-timeout-in-seconds" -> pool.setConnectionTimeout(30);
      case "pool-without-address" -> new HikariDataSource(pool);
      case "negative-partition" -> new ProducerRecord<>("orders", -1, "key", "value");
      case "broker-without-port" -> producer(Map.of("bootstrap.servers", "broker"));
      case "negative-batch-size" ->
          producer(Map.of("bootstrap.servers", "127.0.0.1:1", "batch.size", -5));
      case "status-code-too-long" -> HttpStatusCode.valueOf(4040);
      case "media-type-without-slash" -> MediaType.parseMediaType("json");
      case "address-variable-missing" ->
          UriComponentsBuilder.fromPath("/orders/{id}").buildAndExpand(Map.of("order", 7));
      default -> log.info("nothing to do");
    }
  }

  static void producer(Map<String, Object> settings) {
    new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer()).close();
  }
}
