# Long enough that the result does not depend on the machine's load.
limits: { seconds: 3600 }
