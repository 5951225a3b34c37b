requirements:
  junit:junit: [junit:junit, ""]
  com.google.guava:guava:33.3.1-jre: [com.google.guava:guava, 33.3.1-jre]
refused: [guava, "a:b:[1,2)", "a:b:1:sources", "a..b:c", "a:b:${env.HOME}"]
same_name: []
versions: [0.9, 1.0-alpha-1, 1.0-b2, 1.0.0-M2, 1.0.0-M10, 1.0.0.RC1, 1.0-SNAPSHOT, 1.0.Final,
           1.0-sp1, 1.0-android, 1.0-jre, 1.0.1, 1.9, 1.10.RELEASE, 20240303]
install:
  mvn versions:use-dep-version -Dincludes=a.b:c -DdepVersion=1.2 -DforceVersion: [a.b:c:1.2]
# A frame's path, function and jar.
frames:
  Yaml.java org.yaml.snakeyaml.Yaml.load snakeyaml-2.2.jar:na:
    [org.yaml:snakeyaml, "2.2", org/yaml/snakeyaml/Yaml.java]
  Ints.java app//com.google.common.primitives.Ints$A.get guava-33.3.1-jre.jar!/:na:
    [com.google.guava:guava, 33.3.1-jre, com/google/common/primitives/Ints.java]
  A.java io.netty.channel.A.run netty-transport-4.1.100.Final.jar:4.1.100.Final:
    [io.netty:netty-transport, 4.1.100.Final]
  A.java org.apache.logging.log4j.core.A.<init> log4j-core-2.23.1.jar:2.23.1:
    [org.apache.logging.log4j:log4j-core, 2.23.1]
  A.java org.postgresql.core.A.run postgresql-42.7.3.jar: [org.postgresql:postgresql, 42.7.3]
projects:
  Gradle with a lockfile:
    files:
      build.gradle.kts: 'repositories { maven { url = uri("https://maven.example/ours") } }'
      gradle.lockfile: "# generated\ncom.acme:gadget:1.2=runtimeClasspath\nempty=annotationProcessor"
    finds: ["com.acme:gadget:1.2 from gradle0::https://maven.example/ours"]
  Gradle without one:
    files:
      gradle.properties: twoVersion=2.0
      build.gradle: |
        dependencies {
          implementation 'com.acme:one:1.0'
          // implementation 'com.acme:old:0.1'
          runtimeOnly("com.acme:two:${twoVersion}")
          api group: 'com.acme', name: 'three', version: '3.0'
          implementation 'com.acme:managed'
        }
      gradle/libs.versions.toml: |
        versions.four = "4.0"
        libraries.four = { module = "com.acme:four", version.ref = "four" }
        libraries.five = "com.acme:five:5.+"
    finds:
      - Gradle's indirect dependencies are unknown without a lockfile; `gradle dependencies --write-locks` writes one
      - com.acme:one:1.0
      - com.acme:two:2.0
      - com.acme:three:3.0
      - com.acme:managed has no exact version in the script
      - com.acme:four:4.0
      - com.acme:five has no exact version in the script
