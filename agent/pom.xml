<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.candor</groupId>
    <artifactId>candor</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>candor-agent</artifactId>
  <description>Runs attempts on one machine.</description>

  <properties>
    <!-- Tests of processes mostly wait. -->
    <forks>2</forks>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.candor</groupId>
      <artifactId>candor-model</artifactId>
    </dependency>
    <dependency>
      <groupId>tools.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
    <dependency>
      <groupId>ch.qos.logback</groupId>
      <artifactId>logback-classic</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.javalin</groupId>
      <artifactId>javalin</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.candor</groupId>
      <artifactId>candor-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <environmentVariables>
            <!-- Asking an installed runtime would slow the start of every agent in the tests. -->
            <CANDOR_CONTAINER_RUNTIME>none</CANDOR_CONTAINER_RUNTIME>
          </environmentVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
