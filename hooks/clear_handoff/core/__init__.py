"""The tiny library: sentinels, who may claim them, their archive, and the state folder that holds it all."""
