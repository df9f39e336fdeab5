-- Each layer's declaration, as JSON. Its table and views are made from this, so they outlast its plugin.
CREATE TABLE _layers (position INTEGER NOT NULL, declaration VARCHAR NOT NULL);
