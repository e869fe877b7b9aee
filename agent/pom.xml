<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.candor</groupId>
    <artifactId>candor</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>candor-agent</artifactId>
  <description>Runs attempts on one machine.</description>

  <dependencies>
    <dependency>
      <groupId>dev.candor</groupId>
      <artifactId>candor-client</artifactId>
    </dependency>
  </dependencies>
</project>
