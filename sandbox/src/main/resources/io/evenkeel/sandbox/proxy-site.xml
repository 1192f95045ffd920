<?xml version="1.0" encoding="UTF-8"?>
<configuration>
  <property>
    <name>yarn.resourcemanager.webapp.address</name>
    <value>${sandbox.resourcemanager.webapp.address}</value>
  </property>
</configuration>
