"""The database: facts as they were read, and relations with the indexes that joins need."""
